"""One client that waits for each reply, as a test suite does, from the moment that the server answers."""

from . import servers
from .report import Table

WARM_AFTER_SECONDS = 20


def run(options):
    table = Table("One client, messages a second", "In the first second", f"After {WARM_AFTER_SECONDS} s")
    starts = {"Khlong": lambda: servers.khlong(options), "Khlong, in memory": lambda: servers.khlong(options, "--store", "memory")}
    if not options.no_peers:
        starts["ElasticMQ"] = lambda: servers.peer("ElasticMQ")
    for name, start in starts.items():
        with start() as server:
            timings = "--warmup 0 --seconds 1", f"--warmup {round(options.warmup * WARM_AFTER_SECONDS)} --seconds 3"
            table.add(name, *(f"{server.load(f'sqs --connections 1 {timing}')['messages_per_s']:,.0f}" for timing in timings))
    return table


CHECKS = {"one-client": run}
