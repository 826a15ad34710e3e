"""Many of one thing: the CPU for each message at a tenth of the size and at the full size, and then at rest."""

import base64
import itertools
import json
import random
import sys
import time

from . import servers
from .client import Connection, Pool, arn, kinesis, queue_url, sns, sqs
from .report import Table

BODY = "x" * 256
WAVE = 50
WARMUP_SECONDS = 15
SETTLE_SECONDS = 7
IDLE_SECONDS = 10


class Queues:
    """Each message goes through a queue that is chosen at random."""

    def __init__(self, server, count):
        self.pool = Pool(server.port, WAVE)
        self.names = [f"queue-{count}-{number}" for number in range(count)]
        self.pool.call_all(sqs("CreateQueue", QueueName=name) for name in self.names)

    def wave(self):
        names = random.sample(self.names, WAVE)
        self.send(names)
        self.delete(names, self.pool.call_all(sqs("ReceiveMessage", QueueUrl=queue_url(name)) for name in names))

    def send(self, names):
        self.pool.call_all(sqs("SendMessage", QueueUrl=queue_url(name), MessageBody=BODY) for name in names)

    def delete(self, names, replies):
        self.pool.call_all(
            sqs("DeleteMessage", QueueUrl=queue_url(name), ReceiptHandle=reply["Messages"][0]["ReceiptHandle"])
            for name, reply in zip(names, replies)
        )

    def rest(self):
        pass


class ParkedPolls(Queues):
    """Every queue has a long poll waiting on a connection of its own, which takes the message and waits again."""

    def __init__(self, server, count):
        super().__init__(server, count)
        self.polls = {name: Connection(server.port) for name in self.names}
        self.turns = itertools.cycle(self.names)
        self.park(self.names)

    def park(self, names):
        for name in names:
            self.polls[name].ask(sqs("ReceiveMessage", QueueUrl=queue_url(name), WaitTimeSeconds=20))

    def wave(self):
        names = list(itertools.islice(self.turns, WAVE))
        self.send(names)
        self.delete(names, [self.message_for(name) for name in names])
        self.park(names)

    def message_for(self, name):
        while not (reply := self.polls[name].hear()):
            self.park([name])
        return reply

    def rest(self):
        """Lets every poll end and parks it again, so that none ends while the server is watched."""
        for poll in self.polls.values():
            poll.hear()
        self.park(self.names)


class FilteredSubscriptions(Queues):
    """One topic, with a filtered subscription for each queue. A message matches one of them."""

    def __init__(self, server, count):
        super().__init__(server, count)
        self.topic = arn("sns", f"topic-{count}")
        self.pool.call_all([sns("CreateTopic", {"Name": f"topic-{count}"})])
        self.pool.call_all(self.subscribe(name) for name in self.names)

    def subscribe(self, name):
        members = {"TopicArn": self.topic, "Protocol": "sqs", "Endpoint": arn("sqs", name)}
        attributes = {"RawMessageDelivery": "true", "FilterPolicy": json.dumps({"to": [name]})}
        for number, (key, value) in enumerate(attributes.items(), 1):
            members |= {f"Attributes.entry.{number}.key": key, f"Attributes.entry.{number}.value": value}
        return sns("Subscribe", members)

    def send(self, names):
        entry = "MessageAttributes.entry.1."
        members = {"TopicArn": self.topic, "Message": BODY, entry + "Name": "to", entry + "Value.DataType": "String"}
        self.pool.call_all(sns("Publish", {**members, entry + "Value.StringValue": name}) for name in names)


class Shards:
    """One stream. Each record is put to a shard that is chosen at random, and read back from it."""

    def __init__(self, server, count):
        self.pool = Pool(server.port, WAVE)
        self.pool.call_all([kinesis("CreateStream", StreamName="wide", ShardCount=count)])
        self.shards = self.pool.call_all([kinesis("ListShards", StreamName="wide")])[0]["Shards"]
        opened = self.pool.call_all(
            kinesis("GetShardIterator", StreamName="wide", ShardId=shard["ShardId"], ShardIteratorType="LATEST")
            for shard in self.shards
        )
        self.iterators = [reply["ShardIterator"] for reply in opened]

    def wave(self):
        chosen, data = random.sample(range(len(self.shards)), WAVE), base64.b64encode(BODY.encode()).decode()
        keys = (self.shards[number]["HashKeyRange"]["StartingHashKey"] for number in chosen)
        self.pool.call_all(kinesis("PutRecord", StreamName="wide", PartitionKey="key", ExplicitHashKey=key, Data=data) for key in keys)
        pages = self.pool.call_all(kinesis("GetRecords", ShardIterator=self.iterators[number]) for number in chosen)
        for number, page in zip(chosen, pages):
            if [record["Data"] for record in page["Records"]] != [data]:
                sys.exit("A record did not come back")
            self.iterators[number] = page["NextShardIterator"]

    def rest(self):
        pass


def cpu_micros_over(seconds, server, scene):
    end, messages, cpu = time.monotonic() + seconds, 0, server.cpu_seconds()
    while not messages or time.monotonic() < end:
        scene.wave()
        messages += WAVE
    return (server.cpu_seconds() - cpu) * 1e6 / messages


def idle_share(server):
    time.sleep(SETTLE_SECONDS)
    cpu = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return (server.cpu_seconds() - cpu) / IDLE_SECONDS


def check(label, count, scene_of):
    def warmed(server, size, options):
        scene = scene_of(server, size)
        cpu_micros_over(WARMUP_SECONDS * options.warmup, server, scene)
        return scene

    def run(options):
        with servers.khlong(options, java_options=servers.SMALL_HEAP) as server:
            tenth = cpu_micros_over(options.seconds, server, warmed(server, count // 10, options))
        with servers.khlong(options, java_options=servers.SMALL_HEAP) as server:
            scene = warmed(server, count, options)
            full = cpu_micros_over(options.seconds, server, scene)
            scene.rest()
            table = Table("Many", "CPU µs a message, with a tenth", "With all", "Of a core, when idle", "Most resident")
            cells = f"{tenth:.0f}", f"{full:.0f}", f"{idle_share(server):.1%}", f"{server.peak_megabytes()} MB"
            table.add(f"{count:,} {label}", *cells)
        return table

    return run


CHECKS = {
    "queues": check("queues", 10_000, Queues),
    "polls": check("parked long polls", 10_000, ParkedPolls),
    "subscriptions": check("filtered subscriptions", 10_000, FilteredSubscriptions),
    "shards": check("shards", 1_000, Shards),
}
