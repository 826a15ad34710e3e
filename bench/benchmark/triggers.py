"""Triggers: the rate to a fast function, and the time from a send to its call, alone and beside hung functions."""

import base64
import json
import re
import resource
import selectors
import socket
import sys
import time

from . import servers
from .client import Connection, Pool, arn, kinesis, post, queue_url, sqs
from .report import Table

MAPPINGS = "/2015-03-31/event-source-mappings"
BACKLOGS = (100_000, 1_000_000)
LIGHT_RATE = 100
HUNG_TRIGGERS = 10_000
STALL_SECONDS = 60
LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class Functions:
    """Plays Lambda in the caller's thread. It answers at once, except for functions whose names start with "hung"."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.listener, selectors.EVENT_READ)
        self.records = self.calls = self.hung_calls = 0

    def serve(self, seconds):
        ready = self.selector.select(seconds)
        for key, _ in ready:
            if key.fileobj is self.listener:
                self.selector.register(self.listener.accept()[0], selectors.EVENT_READ, bytearray())
            else:
                self.read(key.fileobj, key.data)
        return bool(ready)

    def read(self, connection, pending):
        data = connection.recv(1 << 17)
        if not data:
            self.selector.unregister(connection)
            connection.close()
            return
        pending += data
        head = pending.find(b"\r\n\r\n")
        if head < 0 or len(pending) < head + 4 + int(LENGTH.search(pending, 0, head)[1]):
            return
        if pending.startswith(b"POST /2015-03-31/functions/hung"):
            self.hung_calls += 1
        else:
            self.calls += 1
            self.records += pending.count(b'"eventSourceARN"')
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nnull")
        pending.clear()

    def await_records(self, total):
        while self.records < total:
            if not self.serve(STALL_SECONDS):
                sys.exit(f"The function got {self.records} of {total} records")

    def serve_for(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.serve(left)


def mapping(source, function, **members):
    if ":kinesis:" in source:
        members["StartingPosition"] = "TRIM_HORIZON"
    return post(MAPPINGS, json.dumps({"EventSourceArn": source, "FunctionName": function, **members}))


def drain(server, functions, kind, name, messages):
    """Fills a source, and times a trigger from its creation until the function has had everything."""
    server.load(f"fill --of {kind} --name {name} --messages {messages}" + (" --batch 100" if kind == "kinesis" else ""))
    client = Connection(server.port)
    if kind == "sqs":
        source = arn("sqs", client.call(sqs("ListQueues", QueueNamePrefix=name))["QueueUrls"][0].rpartition("/")[2])
    else:
        streams = client.call(kinesis("ListStreams"))["StreamNames"]
        source = arn("kinesis", "stream/" + next(each for each in streams if each.startswith(name)))
    records, calls, cpu, started = functions.records, functions.calls, server.cpu_seconds(), time.perf_counter()
    client.call(mapping(source, "fast", BatchSize=100, MaximumBatchingWindowInSeconds=1))
    functions.await_records(records + messages)
    seconds = time.perf_counter() - started
    return messages / seconds, (server.cpu_seconds() - cpu) / messages * 1e6, messages / (functions.calls - calls)


def rates(options):
    table = Table("Backlog of 256-byte messages", "Messages a second", "CPU µs each", "In a batch")
    functions = Functions()
    with servers.khlong(options, "--lambda-endpoint", functions.url) as server:
        for kind, label in ("sqs", "queue"), ("kinesis", "stream of 4 shards"):
            drain(server, functions, kind, f"{kind}-warm", max(100, int(5_000 * options.warmup) * 100))
            for number, messages in enumerate(BACKLOGS):
                rate, micros, batch = drain(server, functions, kind, f"{kind}-run{number}", messages)
                table.add(f"{messages:,} in a {label}", f"{rate:,.0f}", f"{micros:.1f}", f"{batch:.0f}")
    return table


def delays(client, functions, request, count, pause):
    """Milliseconds from the start of each send until the function has its call, sorted."""
    found = []
    for _ in range(count):
        expected, started = functions.records + 1, time.perf_counter()
        client.ask(request)
        functions.await_records(expected)
        found.append((time.perf_counter() - started) * 1000)
        client.hear()
        functions.serve_for(pause)
    return sorted(found)


def hang(server, functions):
    """Gives each of many queues a message, and a function of its own that never answers."""
    pool = Pool(server.port)
    names = [f"hung{number}" for number in range(HUNG_TRIGGERS)]
    pool.call_all(sqs("CreateQueue", QueueName=name, Attributes={"VisibilityTimeout": "900"}) for name in names)
    pool.call_all(mapping(arn("sqs", name), name) for name in names)
    for start in range(0, len(names), 500):
        pool.call_all(sqs("SendMessage", QueueUrl=queue_url(name), MessageBody="m") for name in names[start : start + 500])
        functions.serve_for(0.2)
    while functions.serve(2):
        pass


def latency(options):
    table = Table(f"Send to call, at up to {LIGHT_RATE} a second", "Median ms", "p99 ms", "Slowest ms")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    functions = Functions()
    body = "x" * 256
    send = sqs("SendMessage", QueueUrl=queue_url("light"), MessageBody=body)
    put = kinesis("PutRecord", StreamName="light", PartitionKey="k", Data=base64.b64encode(body.encode()).decode())
    with servers.khlong(options, "--lambda-endpoint", functions.url) as server:
        client = Connection(server.port)
        client.call(sqs("CreateQueue", QueueName="light"))
        client.call(kinesis("CreateStream", StreamName="light", ShardCount=4))
        client.call(mapping(arn("sqs", "light"), "fast"))
        client.call(mapping(arn("kinesis", "stream/light"), "fast"))

        def measure(label, request):
            found = delays(client, functions, request, LIGHT_RATE * options.seconds, 1 / LIGHT_RATE)
            table.add(label, *(f"{found[int(part * (len(found) - 1))]:.2f}" for part in (0.5, 0.99, 1)))

        for request in send, put:
            delays(client, functions, request, int(10_000 * options.warmup), 0)
        measure("Queue", send)
        measure("Stream", put)
        hang(server, functions)
        measure(f"Queue, beside {HUNG_TRIGGERS:,} hung triggers with {functions.hung_calls:,} calls open", send)
    return table


CHECKS = {"trigger-rate": rates, "trigger-latency": latency}
