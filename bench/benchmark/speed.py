"""Rates under the load generator, beside those of the peers."""

import os
import subprocess
from typing import Callable, NamedTuple, Optional

from . import chart, servers
from .report import Table, progress

SUBSCRIPTIONS = 3


class Contender(NamedTuple):
    """A server, and the seconds that its compiler gets before its first workload and before each later one."""

    name: str
    start: Callable
    first_warmup: int
    warmup: int


KHLONG = Contender("Khlong", servers.khlong, 20, 10)
ELASTICMQ = Contender("ElasticMQ", lambda options: servers.peer(options, "ElasticMQ"), 90, 20)
KINESALITE = Contender("kinesalite", lambda options: servers.peer(options, "kinesalite"), 8, 8)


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
    ]
}


def measure(contender, workloads, options):
    results = {}
    with contender.start(options) as server:
        for workload in workloads:
            warmup = round(options.warmup * (contender.warmup if results else contender.first_warmup))
            figures = server.load(f"{workload.arguments} --warmup {warmup} --seconds {options.seconds}")
            results[workload.name] = Result.of(figures)
            progress(f"{contender.name}: {workload.name} {results[workload.name]}")
    return results


def signatures_per_second(*class_path):
    java = os.path.join(os.environ["JAVA_HOME"], "bin", "java") if os.environ.get("JAVA_HOME") else "java"
    command = [java, "-cp", os.pathsep.join([".", *map(str, class_path)]), servers.BENCH / "RsaAlone.java"]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def comparison(workload, ours, theirs):
    """What a workload is held against, and the ratios of rate and of CPU."""
    own, peer = ours[workload.name], theirs.get(workload.name)
    if peer:
        cpu = f"1/{peer.cpu_micros / own.cpu_micros:.1f}"
        return f"{workload.peer.name} {peer}", f"{own.per_second / peer.per_second:.1f}x", cpu
    if workload.name == "fanout-raw" and "sqs-10" in ours:
        return "Khlong's `sqs-10`", f"{own.per_second / ours['sqs-10'].per_second:.0%}", ""
    if workload.name == "fanout-signed":
        # One signature serves all the deliveries of a message.
        native = servers.BENCH.parent.glob("server/target/launcher/lib/AmazonCorrettoCryptoProvider*.jar")
        limit, javas = SUBSCRIPTIONS * signatures_per_second(*native), SUBSCRIPTIONS * signatures_per_second()
        return f"RSA alone allows {limit:,.0f}, or {javas:,.0f} with Java's own", f"{own.per_second / limit:.0%}", ""
    return "", "", ""


def compare(workloads, options):
    ours, theirs = measure(KHLONG, workloads, options), {}
    for peer in [] if options.no_peers else dict.fromkeys(each.peer for each in workloads if each.peer):
        theirs.update(measure(peer, [each for each in workloads if each.peer == peer], options))

    table, bars = Table("Workload", "Khlong, durable", "Compared with", "Rate", "CPU"), []
    for workload in workloads:
        name = workload.name
        table.add(f"`{name}`: {workload.description}", str(ours[name]), *comparison(workload, ours, theirs))
        bars.append(chart.Bar(name, KHLONG.name, ours[name].per_second, True))
        if name in theirs:
            bars.append(chart.Bar(name, workload.peer.name, theirs[name].per_second, False))
    options.chart.write_text(chart.svg(bars))
    progress(f"The chart is in {options.chart}")
    return table
