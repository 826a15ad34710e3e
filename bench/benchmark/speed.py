"""Rates under the load generator. Whatever is compared takes turns, so that a slow spell of the machine hits both."""

import contextlib
import os
import statistics
import subprocess
from typing import Callable, NamedTuple, Optional

from . import servers
from .report import Table, progress

SUBSCRIPTIONS = 3
ROUNDS = 5
LEAD_IN_SECONDS = 1


class Contender(NamedTuple):
    """A server, and the seconds that its compiler gets before its first workload and before each later one."""

    name: str
    start: Callable
    first_warmup: int
    warmup: int


KHLONG = Contender("Khlong", servers.khlong, 30, 20)
ELASTICMQ = Contender("ElasticMQ", lambda options: servers.peer("ElasticMQ"), 90, 20)
KINESALITE = Contender("kinesalite", lambda options: servers.peer("kinesalite"), 8, 8)


class Workload(NamedTuple):
    name: str
    description: str
    arguments: str
    peer: Optional[Contender] = None


class Result(NamedTuple):
    per_second: float
    cpu_micros: float

    @staticmethod
    def of(figures):
        return Result(figures["messages_per_s"], figures["server_cpu_us_per_message"])

    @staticmethod
    def over(rounds):
        rates = [each.per_second for each in rounds]
        return Result(statistics.mean(rates), sum(each.per_second * each.cpu_micros for each in rounds) / sum(rates))

    def __str__(self):
        return f"{self.per_second:,.0f} / {self.cpu_micros:,.{int(self.cpu_micros < 100)}f}"


FANOUT = f"fanout --batch 10 --subscriptions {SUBSCRIPTIONS}"
WORKLOADS = {
    each.name: each
    for each in [
        Workload("sqs-1", "send, receive and delete, one at a time", "sqs --batch 1", ELASTICMQ),
        Workload("sqs-10", "the same in batches of 10", "sqs --batch 10", ELASTICMQ),
        Workload("fifo-1", "100 groups, one at a time", "fifo --batch 1", ELASTICMQ),
        Workload("fifo-10", "the same in batches of 10", "fifo --batch 10", ELASTICMQ),
        Workload("fanout-raw", "a topic to 3 queues, counting deliveries", FANOUT + " --raw-delivery 1"),
        Workload("fanout-signed", "the same in signed envelopes", FANOUT),
        Workload("kinesis", "4 shards, 100 records a put, read back", "kinesis", KINESALITE),
        Workload("kinesis-queue-1", "put, receive and acknowledge, one at a time", "kinesis-queue --batch 1"),
        Workload("kinesis-queue-10", "the same in batches of 10", "kinesis-queue --batch 10"),
    ]
}
# The workloads that are held against another of Khlong's own.
OWN_YARDSTICKS = {"fanout-raw": "sqs-10", "kinesis-queue-1": "sqs-1", "kinesis-queue-10": "sqs-10"}


class Entrant:
    """A contender's server, which is frozen between its turns so that it takes nothing from the others."""

    def __init__(self, contender, server, options):
        self.contender, self.server, self.options = contender, server, options
        self.warmed = set()
        server.freeze()

    def warm_up(self, workload):
        if workload not in self.warmed:
            seconds = self.contender.warmup if self.warmed else self.contender.first_warmup
            self.load(workload, max(1, round(self.options.warmup * seconds)))
            self.warmed.add(workload)

    def measure(self, workload):
        result = self.load(workload, turn_seconds(self.options))
        progress(f"{self.contender.name}: {workload.name} {result}")
        return result

    def load(self, workload, seconds):
        self.server.thaw()
        figures = self.server.load(f"{workload.arguments} --warmup {LEAD_IN_SECONDS} --seconds {seconds}")
        self.server.freeze()
        return Result.of(figures)


def turn_seconds(options):
    return max(1, options.seconds // 2)


def deliveries_that_rsa_allows(options, *class_path):
    """One signature serves all the deliveries of a message."""
    java = os.path.join(os.environ["JAVA_HOME"], "bin", "java") if os.environ.get("JAVA_HOME") else "java"
    path = os.pathsep.join([".", *map(str, class_path)])
    command = [java, "-cp", path, servers.BENCH / "RsaAlone.java", str(turn_seconds(options))]
    return Result(SUBSCRIPTIONS * float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout), 0)


def native_rsa():
    return servers.BENCH.parent.glob("app/server/target/launcher/lib/AmazonCorrettoCryptoProvider*.jar")


def micros_of_a_signature(options):
    return os.cpu_count() * 1e6 * SUBSCRIPTIONS / deliveries_that_rsa_allows(options, *native_rsa()).per_second


def yardstick(workload, entrants, options):
    """Readies what the workload is held against, and returns how to measure that once, or None if there is nothing."""
    if workload.name == "fanout-signed":
        return lambda: deliveries_that_rsa_allows(options, *native_rsa())
    if workload.name in OWN_YARDSTICKS:
        entrant, workload = entrants[KHLONG], WORKLOADS[OWN_YARDSTICKS[workload.name]]
    elif not (entrant := entrants.get(workload.peer)):
        return None
    entrant.warm_up(workload)
    return lambda: entrant.measure(workload)


def comparison(workload, ours, theirs, options):
    """What a workload was held against, the ratio of the rates with its range over the rounds, and the ratio of CPU."""
    if not theirs:
        return "", "", ""
    own, other = Result.over(ours), Result.over(theirs)
    show = "{:.1f}x".format if workload.peer else "{:.0%}".format
    ratios = [first.per_second / second.per_second for first, second in zip(ours, theirs)]
    rate = f"{show(own.per_second / other.per_second)} ({show(min(ratios))} to {show(max(ratios))})"
    if workload.peer:
        return f"{workload.peer.name} {other}", rate, f"1/{other.cpu_micros / own.cpu_micros:.1f}"
    if workload.name in OWN_YARDSTICKS:
        return f"Khlong's `{OWN_YARDSTICKS[workload.name]}` {other}", rate, ""
    javas = deliveries_that_rsa_allows(options).per_second
    return f"RSA alone allows {other.per_second:,.0f}, or {javas:,.0f} with Java's own", rate, ""


def take_turns(workload, entrants, options):
    measure_yardstick = yardstick(workload, entrants, options)
    entrants[KHLONG].warm_up(workload)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(entrants[KHLONG].measure(workload))
        if measure_yardstick:
            theirs.append(measure_yardstick())
    return ours, theirs


def compare(workloads, options):
    peers = [] if options.no_peers else [each.peer for each in workloads if each.peer]
    table = Table("Workload", "Khlong, durable", "Compared with", "Rate", "CPU")
    with contextlib.ExitStack() as running:
        entrants = {
            each: Entrant(each, running.enter_context(each.start(options)), options)
            for each in dict.fromkeys([KHLONG, *peers])
        }
        for workload in workloads:
            ours, theirs = take_turns(workload, entrants, options)
            name, own = workload.name, Result.over(ours)
            table.add(f"`{name}`: {workload.description}", str(own), *comparison(workload, ours, theirs, options))
    return table
