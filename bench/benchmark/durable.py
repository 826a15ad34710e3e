"""Khlong beside the brokers that also sync before they confirm. They take turns, and medians are compared."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
from typing import NamedTuple

from . import chart, servers
from .report import Table, progress
from .speed import KHLONG, LEAD_IN_SECONDS, ROUNDS, Entrant, Result, Workload, turn_seconds

WARMUP_SECONDS = {"RabbitMQ": 8, "Valkey": 2, "Kafka": 30}
TITLE = "Messages a second, each synced to disk before it is confirmed"


class Work(NamedTuple):
    workload: Workload
    peers: dict


def queue(batch):
    return {peer: f"queue --batch {batch}" for peer in WARMUP_SECONDS}


WORK = {
    each.workload.name: each
    for each in [
        Work(Workload("queue-64", "Queue, 64 in flight", "sqs --batch 1"), queue(1)),
        Work(Workload("queue-640", "Queue, 640 in flight", "sqs --batch 10"), queue(10)),
        Work(Workload("stream-100", "Stream, 100 records a request", "kinesis"), {"Kafka": "log"}),
        Work(Workload("stream-500", "Stream, largest requests", "kinesis --batch 500 --connections 13"), {"Kafka": "log-merged"}),
    ]
}


class Broker:
    """It idles between its turns, since a frozen one would miss its own heartbeats."""

    def __init__(self, name, arguments):
        self.name = name
        command = [servers.BENCH / "durable/run", name.lower(), *arguments.split()]
        # On the disk that Khlong uses.
        environment = {**os.environ, "TMPDIR": str(servers.TARGET)}
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)

    def load(self, warmup, seconds):
        print(warmup, seconds, file=self.process.stdin, flush=True)
        figures = json.loads(self.process.stdout.readline() or sys.exit(f"{self.name} failed"))
        if figures["ending"] != "finished" or figures["lost"] + figures["corrupt"] + figures["reordered"]:
            sys.exit(f"{self.name} failed: {figures}")
        return Result.of(figures)

    def close(self):
        self.process.stdin.close()
        self.process.wait()


def median(results):
    return Result(*map(statistics.median, zip(*results)))


def take_turns(work, ours, options):
    with contextlib.ExitStack() as running:
        brokers = []
        for name, arguments in {} if options.no_peers else work.peers.items():
            brokers.append(running.enter_context(contextlib.closing(Broker(name, arguments))))
            brokers[-1].load(round(options.warmup * WARMUP_SECONDS[name]), 1)
        ours.warm_up(work.workload)
        results = {KHLONG.name: [], **{broker.name: [] for broker in brokers}}
        for _ in range(ROUNDS):
            results[KHLONG.name].append(ours.measure(work.workload))
            for broker in brokers:
                results[broker.name].append(broker.load(LEAD_IN_SECONDS, turn_seconds(options)))
                progress(f"{broker.name}: {work.workload.name} {results[broker.name][-1]}")
    return {name: median(turns) for name, turns in results.items()}


def compare(works, options):
    table, bars = Table("Work", "Khlong", "RabbitMQ quorum", "Valkey, always synced", "Kafka, flushed"), []
    with servers.khlong(options) as server:
        ours = Entrant(KHLONG, server, options)
        for work in works:
            medians = take_turns(work, ours, options)
            own = medians[KHLONG.name]
            ratios = [f"{medians[peer]} ({own.per_second / medians[peer].per_second:.2f}x)" if peer in medians else "" for peer in WARMUP_SECONDS]
            table.add(work.workload.description, str(own), *ratios)
            bars += [chart.Bar(work.workload.description, name, each.per_second, each is own) for name, each in medians.items()]
    options.chart.write_text(chart.svg(TITLE, bars))
    progress(f"The chart is in {options.chart}")
    return table
