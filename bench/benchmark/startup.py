"""From starting the process to its first answer."""

import statistics
import sys
import time

from . import servers
from .report import Table

STARTS = 3
SETTLE_SECONDS = 1


def compare(options):
    table = Table("From a start to the first answer", "Time", "Resident memory")

    def measure(name, start, loads_rocksdb):
        seconds, megabytes = [], []
        for _ in range(STARTS):
            with start() as server:
                time.sleep(SETTLE_SECONDS)
                seconds.append(server.seconds_to_answer)
                megabytes.append(server.resident_megabytes())
                if ("librocksdb" in server.proc("maps")) != loads_rocksdb:
                    sys.exit(f"{name} should {'' if loads_rocksdb else 'not '}load RocksDB")
        table.add(name, f"{statistics.median(seconds):.2f} s", f"{statistics.median(megabytes)} MB")

    measure("Khlong", lambda: servers.khlong(options), True)
    measure("Khlong, `--store memory`", lambda: servers.khlong(options, "--store", "memory"), False)
    for name in [] if options.no_peers else ["ElasticMQ", "kinesalite"]:
        measure(name, lambda: servers.peer(name), False)
    return table
