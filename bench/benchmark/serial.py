"""The CPU time of the two threads that more cores cannot help: a resource's event loop, and the one that commits."""

import base64
import os
import pathlib
import tempfile

from . import servers
from .report import Table

WORKLOADS = {"sqs-1": "sqs --batch 1", "sqs-10": "sqs --batch 10", "kinesis": "kinesis"}
THREADS = "khlong-loop", "khlong-commit"


def nanos_on(server, name):
    threads = pathlib.Path(f"/proc/{server.process.pid}/task").iterdir()
    return sum(int((each / "schedstat").read_text().split()[0]) for each in threads if named(each, name))


def named(thread, name):
    try:
        return (thread / "comm").read_text().startswith(name)
    except OSError:
        return False


def measure(server, arguments, options):
    server.load(f"{arguments} --warmup 0 --seconds {max(1, round(10 * options.warmup))}")
    before = [nanos_on(server, name) for name in THREADS]
    messages = server.load(f"{arguments} --warmup 0 --seconds {options.seconds}")["received"]
    return " + ".join(f"{(nanos_on(server, name) - nanos) / 1000 / messages:.2f}" for name, nanos in zip(THREADS, before))


def run(options):
    table = Table("CPU µs a message, on the loop + on the commit thread", *(f"`{name}`" for name in WORKLOADS))
    with tempfile.NamedTemporaryFile(dir=servers.TARGET) as key:
        key.write(base64.b64encode(os.urandom(32)))
        key.flush()
        for label, flags in ("Plain", []), ("Encrypted", ["--encryption-key-file", key.name]):
            with servers.khlong(options, *flags) as server:
                table.add(label, *(measure(server, arguments, options) for arguments in WORKLOADS.values()))
    return table


CHECKS = {"serial": run}
