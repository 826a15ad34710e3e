"""From a send to its arrival at a reader who is already waiting, at a light, fixed rate."""

import base64
import statistics
import sys
import time

from . import servers
from .client import Connection, arn, kinesis, queue_url, sqs
from .report import Table

PER_SECOND = 100
WARMUP_SECONDS = 15


class LongPoll:
    label = "A send to a parked long poll"

    def __init__(self, port):
        self.sender, self.reader = Connection(port), Connection(port)
        self.url = queue_url("latency")
        self.sender.call(sqs("CreateQueue", QueueName="latency"))
        self.park()

    def park(self):
        self.reader.ask(sqs("ReceiveMessage", QueueUrl=self.url, WaitTimeSeconds=20))

    def deliver(self, text):
        self.sender.ask(sqs("SendMessage", QueueUrl=self.url, MessageBody=text))
        self.receipt = self.reader.hear()["Messages"][0]["ReceiptHandle"]

    def finish(self):
        self.sender.hear()
        self.reader.call(sqs("DeleteMessage", QueueUrl=self.url, ReceiptHandle=self.receipt))
        self.park()


class FanOut:
    label = "A put to a fan-out consumer"

    def __init__(self, port):
        self.sender, self.reader = Connection(port), Connection(port)
        self.sender.call(kinesis("CreateStream", StreamName="latency", ShardCount=1))
        register = kinesis("RegisterStreamConsumer", StreamARN=arn("kinesis", "stream/latency"), ConsumerName="reader")
        consumer = self.sender.call(register)["Consumer"]["ConsumerARN"]
        start = {"Type": "TRIM_HORIZON"}
        self.reader.call(kinesis("SubscribeToShard", ConsumerARN=consumer, ShardId="shardId-000000000000", StartingPosition=start))

    def deliver(self, text):
        data, heard = base64.b64encode(text.encode()), b""
        self.sender.ask(kinesis("PutRecord", StreamName="latency", PartitionKey="key", Data=data.decode()))
        while data not in heard:
            heard += self.reader.reader.read1() or sys.exit("The subscription ended")

    def finish(self):
        self.sender.hear()


def milliseconds_of(path, seconds, per_second=PER_SECOND):
    """Each is counted from when its send was due, so a stall also counts against the sends that it held up."""
    taken, start = [], time.monotonic()
    while time.monotonic() < start + seconds:
        due = start + len(taken) / per_second
        if due > time.monotonic():
            time.sleep(max(0, due - time.monotonic()))
            due = time.monotonic()
        path.deliver(f"{time.time_ns():0256}")
        taken.append((time.monotonic() - due) * 1000)
        path.finish()
    return taken


def warm_up(path, seconds):
    """Flat out, since at the light rate Java would still be compiling after half a minute."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        path.deliver(f"{time.time_ns():0256}")
        path.finish()


def summary(milliseconds):
    percentiles = statistics.quantiles(milliseconds, n=100, method="inclusive")
    return f"{percentiles[49]:.1f} ms", f"{percentiles[98]:.1f} ms"


def run(options):
    table = Table(f"At {PER_SECOND} a second", "Median", "99th percentile")
    for kind in LongPoll, FanOut:
        with servers.khlong(options) as server:
            path = kind(server.port)
            warm_up(path, WARMUP_SECONDS * options.warmup)
            table.add(kind.label, *summary(milliseconds_of(path, 3 * options.seconds)))
    return table


def run_cold(options):
    table = Table("A send to a parked long poll, in the first half minute", "Median", "99th percentile")
    for per_second in PER_SECOND // 10, PER_SECOND:
        with servers.khlong(options) as server:
            table.add(f"{per_second:,} a second", *summary(milliseconds_of(LongPoll(server.port), 30, per_second)))
    return table


CHECKS = {"latency": run}
COLD_CHECKS = {"cold-latency": run_cold}
