"""Heavy but ordinary uses of a server. Each sets itself up, and then does one more step whenever it is asked."""

import base64
import itertools
import json
import threading
import time

from . import buckets
from .client import Connection, Pool, arn, firehose, kinesis, queue_url, sns, sqs
from .endpoint import SlowEndpoint

ROLE = "arn:aws:iam::000000000000:role/any"


def subscribe(topic, protocol, endpoint, **attributes):
    members = {"TopicArn": arn("sns", topic), "Protocol": protocol, "Endpoint": endpoint}
    for number, (key, value) in enumerate(attributes.items(), 1):
        members |= {f"Attributes.entry.{number}.key": key, f"Attributes.entry.{number}.value": value}
    return sns("Subscribe", members)


def publish(topic, message):
    return sns("Publish", {"TopicArn": arn("sns", topic), "Message": message})


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def put_records(stream, texts):
    return firehose("PutRecordBatch", DeliveryStreamName=stream, Records=[{"Data": encoded(text)} for text in texts])


def create_partitioned(stream, query):
    parameters = {"MetadataExtractionQuery": query, "JsonParsingEngine": "JQ-1.6"}
    listed = [{"ParameterName": name, "ParameterValue": value} for name, value in parameters.items()]
    destination = {
        "BucketARN": "arn:aws:s3:::out",
        "RoleARN": ROLE,
        "Prefix": "!{partitionKeyFromQuery:k}/",
        "ErrorOutputPrefix": "errors/",
        "BufferingHints": {"SizeInMBs": 64, "IntervalInSeconds": 5},
        "DynamicPartitioningConfiguration": {"Enabled": True},
        "ProcessingConfiguration": {"Enabled": True, "Processors": [{"Type": "MetadataExtraction", "Parameters": listed}]},
    }
    return firehose("CreateDeliveryStream", DeliveryStreamName=stream, ExtendedS3DestinationConfiguration=destination)


class Neighbour:
    def __init__(self, port):
        self.port, self.pool = port, Pool(port, 16)
        self.call = self.pool.connections[0].call
        self.numbers = itertools.count()
        self.prepare()

    def prepare(self):
        pass


class Nothing(Neighbour):
    label = "Nothing"

    def step(self):
        time.sleep(1)


class SlowWebhooks(Neighbour):
    label = "100 webhooks that answer in 10 s, and 10 publishes a second"
    count = 100

    def prepare(self):
        endpoint = SlowEndpoint(10)
        self.call(sns("CreateTopic", {"Name": "hooks"}))
        urls = [f"{endpoint.url}/{number}" for number in range(self.count)]
        for _ in self.pool.call_all(subscribe("hooks", "http", url) for url in urls):
            token = endpoint.confirmations.get()["Token"]
            self.call(sns("ConfirmSubscription", {"TopicArn": arn("sns", "hooks"), "Token": token}))

    def step(self):
        self.call(publish("hooks", "x" * 1000))
        time.sleep(0.1)


class ManySlowWebhooks(SlowWebhooks):
    label = "The same with 1,000 webhooks"
    count = 1000


class LargeFanOut(Neighbour):
    label = "250 KB publishes to 80 topics with 20 queues each"

    def prepare(self):
        self.topics, self.queues = [f"topic-{number}" for number in range(80)], [f"copy-{number}" for number in range(20)]
        self.pool.call_all(sns("CreateTopic", {"Name": name}) for name in self.topics)
        self.pool.call_all(sqs("CreateQueue", QueueName=name) for name in self.queues)
        self.pool.call_all(subscribe(topic, "sqs", arn("sqs", name)) for topic in self.topics for name in self.queues)

    def step(self):
        self.pool.call_all(publish(topic, "x" * 250_000) for topic in self.topics)
        time.sleep(4)
        self.pool.call_all(sqs("PurgeQueue", QueueUrl=queue_url(name)) for name in self.queues)


class Backlog(Neighbour):
    label = "A backlog that grows by 20 MB a second"

    def prepare(self):
        self.call(sqs("CreateQueue", QueueName="backlog"))
        self.send = sqs("SendMessage", QueueUrl=queue_url("backlog"), MessageBody="x" * 250_000)

    def step(self):
        started = time.monotonic()
        self.call(self.send)
        time.sleep(max(0, started + 0.0125 - time.monotonic()))


class HungDeliveryStreams(Neighbour):
    label = "40 delivery streams whose endpoint hangs"

    def prepare(self):
        destination = {
            "EndpointConfiguration": {"Url": SlowEndpoint(3600).url},
            "BufferingHints": {"SizeInMBs": 5, "IntervalInSeconds": 0},
            "S3Configuration": {"BucketARN": "arn:aws:s3:::out", "RoleARN": ROLE},
        }
        for number in range(40):
            self.call(firehose("CreateDeliveryStream", DeliveryStreamName=f"hung-{number}", HttpEndpointDestinationConfiguration=destination))

    def step(self):
        self.call(put_records(f"hung-{next(self.numbers) % 40}", ["x" * 1000] * 500))
        time.sleep(0.05)


class Partitions(Neighbour):
    label = "5,000 records a second over 11,000 partition keys"

    def prepare(self):
        self.call(create_partitioned("partitioned", "{k: .k}"))

    def step(self):
        self.call(put_records("partitioned", (json.dumps({"k": next(self.numbers) % 11_000, "p": "x" * 230}) for _ in range(500))))
        time.sleep(0.1)


class Backtracking(Neighbour):
    label = "Records that make a jq expression backtrack"

    def prepare(self):
        for name in "a", "b":
            self.call(create_partitioned(name, r'{k: (.name | test("^(\\w+\\s?)*$"))}'))

    def step(self):
        self.pool.call_all(put_records(name, [json.dumps({"name": "a" * 60 + "!"})]) for name in ("a", "b"))
        time.sleep(0.1)


class BlockedGroups(Neighbour):
    label = "Polls of 28 FIFO queues with 50,000 blocked messages each"

    def prepare(self):
        self.queues = [f"blocked-{number}.fifo" for number in range(28)]
        self.call(sns("CreateTopic", {"Name": "fill.fifo", "Attributes.entry.1.key": "FifoTopic", "Attributes.entry.1.value": "true"}))
        self.pool.call_all(sqs("CreateQueue", QueueName=name, Attributes={"FifoQueue": "true"}) for name in self.queues)
        self.pool.call_all(subscribe("fill.fifo", "sqs", arn("sqs", name), RawMessageDelivery="true") for name in self.queues)
        self.pool.call_all(self.batch() for _ in range(5000))
        self.pool.call_all(sqs("ReceiveMessage", QueueUrl=queue_url(name), VisibilityTimeout=3600) for name in self.queues)

    def batch(self):
        members = {"TopicArn": arn("sns", "fill.fifo")}
        for number in range(1, 11):
            entry = {"Id": number, "Message": "x", "MessageGroupId": "busy", "MessageDeduplicationId": next(self.numbers)}
            members |= {f"PublishBatchRequestEntries.member.{number}.{name}": value for name, value in entry.items()}
        return sns("PublishBatch", members)

    def step(self):
        self.pool.call_all(sqs("ReceiveMessage", QueueUrl=queue_url(name)) for name in self.queues)
        time.sleep(0.02)


class LongWildcard(Neighbour):
    label = "A wildcard filter of 20,000 characters, on 250 KB messages"

    def prepare(self):
        self.call(sns("CreateTopic", {"Name": "filtered"}))
        policy = json.dumps({"k": [{"wildcard": "*" + "a" * 20_000 + "b*"}]})
        self.call(subscribe("filtered", "sqs", arn("sqs", "nowhere"), FilterPolicyScope="MessageBody", FilterPolicy=policy))

    def step(self):
        self.call(publish("filtered", json.dumps({"k": "a" * 250_000})))
        time.sleep(0.02)


class StreamsToTheLimit(Neighbour):
    label = "Streams of 1,000 shards, created until no more fit"

    def step(self):
        names = []
        try:
            while True:
                name = f"stream-{next(self.numbers)}"
                self.call(kinesis("CreateStream", StreamName=name, ShardCount=1000))
                names.append(name)
                time.sleep(0.05)
        except ConnectionError as refusal:
            if "LimitExceeded" not in str(refusal):
                raise
        for name in names:
            self.call(kinesis("DeleteStream", StreamName=name))
            time.sleep(0.05)


class Reshards(Neighbour):
    label = "Reshards from 5,000 to 10,000 shards"

    def step(self):
        self.call(kinesis("CreateStream", StreamName="wide", ShardCount=5000))
        self.call(kinesis("UpdateShardCount", StreamName="wide", TargetShardCount=10_000, ScalingType="UNIFORM_SCALING"))
        while self.call(kinesis("DescribeStreamSummary", StreamName="wide"))["StreamDescriptionSummary"]["StreamStatus"] != "ACTIVE":
            time.sleep(0.05)
        time.sleep(0.5)
        self.call(kinesis("DeleteStream", StreamName="wide"))
        time.sleep(0.5)


class FanOutConsumers(Neighbour):
    label = "1,000 fan-out subscriptions, and 10 puts a second to each"

    def prepare(self):
        self.call(kinesis("CreateStream", StreamName="fanned", ShardCount=50))
        self.shards = self.call(kinesis("ListShards", StreamName="fanned"))["Shards"]
        for number in range(20):
            register = kinesis("RegisterStreamConsumer", StreamARN=arn("kinesis", "stream/fanned"), ConsumerName=f"reader-{number}")
            consumer = self.call(register)["Consumer"]["ConsumerARN"]
            for shard in self.shards:
                reader = Connection(self.port)
                reader.call(kinesis("SubscribeToShard", ConsumerARN=consumer, ShardId=shard["ShardId"], StartingPosition={"Type": "LATEST"}))
                threading.Thread(target=self.drain, args=(reader,), daemon=True).start()

    @staticmethod
    def drain(reader):
        while reader.reader.read1():
            time.sleep(1)

    def step(self):
        keys = (shard["HashKeyRange"]["StartingHashKey"] for shard in self.shards)
        records = [{"PartitionKey": "key", "ExplicitHashKey": key, "Data": encoded("x" * 256)} for key in keys]
        self.call(kinesis("PutRecords", StreamName="fanned", Records=records))
        time.sleep(0.1)


class LargeObjects(Neighbour):
    label = "A 1 GiB object that goes in and out without a pause"

    def prepare(self):
        buckets.create_bucket(self.port, "large")

    def step(self):
        connection, block = self.pool.connections[0], bytes(buckets.MIB)
        connection.ask(buckets.head("PUT", "/large/key", 1 << 30))
        for _ in range(1 << 10):
            connection.ask(block)
        connection.hear()
        buckets.large_call(connection, buckets.head("GET", "/large/key"), b"", memoryview(bytearray(block)))


KINDS = {
    "nothing": Nothing,
    "webhooks": SlowWebhooks,
    "many-webhooks": ManySlowWebhooks,
    "fanout": LargeFanOut,
    "backlog": Backlog,
    "hung": HungDeliveryStreams,
    "partitions": Partitions,
    "regex": Backtracking,
    "fifo": BlockedGroups,
    "wildcard": LongWildcard,
    "streams": StreamsToTheLimit,
    "reshard": Reshards,
    "consumers": FanOutConsumers,
    "objects": LargeObjects,
}
