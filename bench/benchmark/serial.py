"""The CPU time of the two threads that more cores cannot help: a resource's event loop, and the one that commits."""

import base64
import os
import pathlib
import tempfile

from . import servers
from .report import Table
from .speed import ROUNDS, turn_seconds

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


def one_turn(server, arguments, seconds):
    before = [nanos_on(server, name) for name in THREADS]
    messages = server.load(f"{arguments} --warmup 0 --seconds {seconds}")["received"]
    return [(nanos_on(server, name) - nanos) / 1000 / messages for name, nanos in zip(THREADS, before)]


def measure(compared, arguments, options):
    """The cheapest turn counts, because a busy host only ever adds to the time."""
    for server in compared:
        one_turn(server, arguments, max(1, round(10 * options.warmup)))
    rounds = [[one_turn(server, arguments, turn_seconds(options)) for server in compared] for _ in range(ROUNDS)]
    return [" + ".join(f"{micros:.2f}" for micros in min(turns, key=sum)) for turns in zip(*rounds)]


def run(options):
    table = Table("CPU µs a message, on the loop + on the commit thread", *(f"`{name}`" for name in WORKLOADS))
    with tempfile.NamedTemporaryFile(dir=servers.TARGET) as key:
        key.write(base64.b64encode(os.urandom(32)))
        key.flush()
        with servers.khlong(options) as plain, servers.khlong(options, "--encryption-key-file", key.name) as encrypted:
            columns = [measure((plain, encrypted), arguments, options) for arguments in WORKLOADS.values()]
    for label, *cells in zip(("Plain", "Encrypted"), *columns):
        table.add(label, *cells)
    return table


CHECKS = {"serial": run}
