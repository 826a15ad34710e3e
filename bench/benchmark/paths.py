"""The server's CPU time on the less travelled paths, each at one size and at ten times that."""

import base64
import socket
import ssl
import time

from . import servers, speed
from .client import Connection, Pool, arn, firehose, kinesis, post, queue_url, sns, sqs
from .endpoint import SlowEndpoint
from .report import Table

BODY = "x" * 256
ROLE = "arn:aws:iam::000000000000:role/any"


def micros_each(server, count, work):
    before = server.cpu_seconds()
    work()
    return (server.cpu_seconds() - before) * 1e6 / count


def await_true(condition):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The work did not finish")
        time.sleep(0.05)


def shards(options):
    table, records = Table("CPU µs a record, in puts of 500", "Put", "Put, and delivered by a Firehose"), 500_000
    data = base64.b64encode(BODY.encode()).decode()
    with servers.khlong(options, "--test-controls") as server:
        pool, client = Pool(server.port, 13), Connection(server.port)

        def measure(name, count):
            client.call(kinesis("CreateStream", StreamName=name, ShardCount=count))
            entries = ([{"Data": data, "PartitionKey": f"{put}-{n}"} for n in range(500)] for put in range(100))
            puts = [kinesis("PutRecords", StreamName=name, Records=each) for each in entries] * (records // 50_000)
            alone = micros_each(server, records, lambda: pool.call_all(puts))
            source = {"KinesisStreamARN": arn("kinesis", f"stream/{name}"), "RoleARN": ROLE}
            client.call(
                firehose(
                    "CreateDeliveryStream",
                    DeliveryStreamName=name,
                    DeliveryStreamType="KinesisStreamAsSource",
                    KinesisStreamSourceConfiguration=source,
                    ExtendedS3DestinationConfiguration={"BucketARN": "arn:aws:s3:::out", "RoleARN": ROLE},
                )
            )
            delivered = micros_each(server, records, lambda: (pool.call_all(puts), client.call(post("/_khlong/firehose/flush"))))
            client.call(firehose("DeleteDeliveryStream", DeliveryStreamName=name))
            client.call(kinesis("DeleteStream", StreamName=name))
            return f"{alone:.1f}", f"{delivered:.1f}"

        measure("warm", 100)
        for count in 4, 100, 500, 1_000, 5_000:
            table.add(f"{count:,} shards", *measure(f"s{count}", count))
    return table


def handshakes(options):
    table = Table("New TLS connections, with one request each", "CPU ms each")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with servers.khlong(options, "--tls", "--allow-plain-http") as server:
        context.load_verify_locations(f"{server.data}/data/tls/certificate.pem")

        def connect(times):
            for _ in range(times):
                with context.wrap_socket(socket.create_connection(("127.0.0.1", server.port)), server_hostname="localhost") as link:
                    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    link.sendall(sqs("ListQueues"))
                    assert link.recv(4096).startswith(b"HTTP/1.1 200")

        for label, count in ("The first 500", 500), ("The next 5,000", 5_000):
            table.add(label, f"{micros_each(server, count, lambda: connect(count)) / 1000:.2f}")
    return table


def webhooks(options):
    table = Table("SNS to HTTP, CPU µs a message", "Raw", "Signed", "The signature alone")
    endpoint, messages = SlowEndpoint(0), 20_000
    with servers.khlong(options) as server:
        pool, client = Pool(server.port), Connection(server.port)

        def measure(name, raw, size):
            topic = arn("sns", name)
            client.call(sns("CreateTopic", {"Name": name}))
            setting = {"Attributes.entry.1.key": "RawMessageDelivery", "Attributes.entry.1.value": raw}
            client.call(sns("Subscribe", {"TopicArn": topic, "Protocol": "http", "Endpoint": endpoint.url, **setting}))
            client.call(sns("ConfirmSubscription", {"TopicArn": topic, "Token": endpoint.confirmations.get(timeout=30)["Token"]}))
            entries = {f"PublishBatchRequestEntries.member.{n}.{key}": value for n in range(1, 11) for key, value in (("Id", n), ("Message", "x" * size))}
            publishes, goal = [sns("PublishBatch", {"TopicArn": topic, **entries})] * (messages // 10), endpoint.answered + messages
            return f"{micros_each(server, messages, lambda: (pool.call_all(publishes), await_true(lambda: endpoint.answered >= goal))):.0f}"

        for round_number, raw in enumerate(["true", "false", "true", "true", "false"]):
            measure(f"warm{round_number}", raw, 256)
        for size in 256, 2_560:
            costs = measure(f"raw{size}", "true", size), measure(f"signed{size}", "false", size)
            table.add(f"{size:,} bytes", *costs, f"{speed.micros_of_a_signature(options):.0f}")
    return table


def payloads(options):
    table = Table("Sent, received and deleted", "Messages a second", "CPU µs a KB")
    with servers.khlong(options) as server:
        for kilobytes in 25, 256:
            figures = server.load(f"sqs --size {kilobytes * 1024} --warmup {round(8 * options.warmup)} --seconds {options.seconds}")
            table.add(f"{kilobytes} KB", f"{figures['messages_per_s']:,.0f}", f"{figures['server_cpu_us_per_message'] / kilobytes:.1f}")
    return table


class Moves:
    """Takes messages through their whole life, and then others through heartbeats, dead-lettering and a redrive."""

    def __init__(self, server, name, messages):
        self.server, self.name, self.messages = server, name, messages
        self.pool, self.client = Pool(server.port), Connection(server.port)
        self.url = queue_url(name)
        policy = f'{{"deadLetterTargetArn": "{arn("sqs", name)}-dead", "maxReceiveCount": 1}}'
        self.client.call(sqs("CreateQueue", QueueName=f"{name}-dead"))
        self.client.call(sqs("CreateQueue", QueueName=name, Attributes={"RedrivePolicy": policy, "VisibilityTimeout": "600"}))

    def send(self):
        entries = [{"Id": str(n), "MessageBody": BODY} for n in range(10)]
        self.pool.call_all([sqs("SendMessageBatch", QueueUrl=self.url, Entries=entries)] * (self.messages // 10))

    def receive(self):
        return self.pool.call_all([sqs("ReceiveMessage", QueueUrl=self.url, MaxNumberOfMessages=10)] * (self.messages // 10))

    def batches(self, action, replies, **members):
        def entries(reply):
            return [{"Id": str(n), "ReceiptHandle": each["ReceiptHandle"], **members} for n, each in enumerate(reply["Messages"])]

        return [sqs(action, QueueUrl=self.url, Entries=entries(reply)) for reply in replies]

    def holds_all(self, name):
        depth = "ApproximateNumberOfMessages"
        reply = self.client.call(sqs("GetQueueAttributes", QueueUrl=queue_url(name), AttributeNames=[depth]))
        return int(reply["Attributes"][depth]) == self.messages

    def costs(self):
        def cost(*steps):
            return f"{micros_each(self.server, self.messages, lambda: [step() for step in steps]):.1f}"

        life = cost(self.send, lambda: self.pool.call_all(self.batches("DeleteMessageBatch", self.receive())))
        self.send()
        held = self.receive()
        heartbeats = self.batches("ChangeMessageVisibilityBatch", held, VisibilityTimeout=900)
        beating = cost(lambda: self.pool.call_all(heartbeats))
        self.pool.call_all(self.batches("ChangeMessageVisibilityBatch", held, VisibilityTimeout=0))
        dying = cost(self.receive, lambda: await_true(lambda: self.holds_all(f"{self.name}-dead")))
        start = sqs("StartMessageMoveTask", SourceArn=arn("sqs", f"{self.name}-dead"))
        return life, dying, cost(lambda: self.client.call(start), lambda: await_true(lambda: self.holds_all(self.name))), beating


def moves(options):
    table = Table("CPU µs a message, in batches of 10", "Its whole life", "Dead-lettering", "A move task", "A heartbeat")
    with servers.khlong(options) as server:
        for number in range(4):
            Moves(server, f"warm{number}", 100_000).costs()
        for messages in 10_000, 100_000:
            table.add(f"{messages:,} messages", *Moves(server, f"q{messages}", messages).costs())
    return table


def memory(options):
    table = Table("Load", "Records a second", "Most resident")
    for connections in 6, 64:
        with servers.khlong(options) as server:
            rate = server.load(f"kinesis --connections {connections} --warmup 0 --seconds {3 * options.seconds}")["messages_per_s"]
            table.add(f"A stream, {connections} connections", f"{rate:,.0f}", f"{server.peak_megabytes()} MB")
    return table


CHECKS = {"puts": shards, "tls": handshakes, "webhooks": webhooks, "payloads": payloads, "moves": moves, "memory": memory}
