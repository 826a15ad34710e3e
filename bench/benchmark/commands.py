"""How long the commands take on a backlog, each from its own start, at one size and at ten times that."""

import pathlib
import subprocess
import time

from . import servers
from .client import Connection, sqs
from .report import Table

SIZES = 100_000, 1_000_000


def seconds_of(options, *arguments, output=subprocess.DEVNULL):
    started = time.monotonic()
    subprocess.run([options.khlong, *map(str, arguments)], stdout=output, check=True)
    return f"{time.monotonic() - started:.1f} s"


def measure(options, messages):
    times = {}
    with servers.khlong(options) as server:
        folder, endpoint = pathlib.Path(server.data), f"http://127.0.0.1:{server.port}"
        client = Connection(server.port)

        def live(label, *arguments, **more):
            times[label] = seconds_of(options, *arguments, "--endpoint", endpoint, **more)

        server.load(f"fill --name source --messages {messages}")
        source = client.call(sqs("ListQueues"))["QueueUrls"][0].rpartition("/")[2]
        for name in "loaded", "moved":
            client.call(sqs("CreateQueue", QueueName=name))
        live("`status`", "status")
        live("`export` of a running server", "export", folder / "live")
        with open(folder / "dump", "wb") as dump:
            live("`queue dump`", "queue", "dump", source, output=dump)
        live("`queue load`", "queue", "load", "loaded", folder / "dump")
        live("`queue move`", "queue", "move", "loaded", "--to", "moved")
        live("`queue delete`", "queue", "delete", "moved", "--all")
        server.process.terminate()
        server.process.wait()
        times["`export` of a stopped server"] = seconds_of(options, "export", "--data", folder / "data", folder / "stopped")
        times["`import`"] = seconds_of(options, "import", "--data", folder / "imported", folder / "stopped")
    return times


def run(options):
    table = Table("Command", *(f"{messages:,} messages" for messages in SIZES))
    columns = [measure(options, messages) for messages in SIZES]
    for label in columns[0]:
        table.add(label, *(times[label] for times in columns))
    return table


CHECKS = {"commands": run}
