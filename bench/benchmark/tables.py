"""Conditional updates, as consumers renew their leases, beside dynalite in memory."""

import contextlib
import json
import select
import time

from . import servers, speed
from .client import Pool, post
from .report import Table

CONNECTIONS = 64
STALL_SECONDS = 60
DYNALITE = speed.Contender("dynalite", lambda options: servers.peer("dynalite"), 8, 4)
# dynalite wants a well-formed signature, and checks no more than that.
HEADERS = (
    "Content-Type: application/x-amz-json-1.0\r\nX-Amz-Date: 20300101T000000Z\r\nAuthorization: AWS4-HMAC-SHA256 "
    "Credential=test/20300101/us-east-1/dynamodb/aws4_request, SignedHeaders=host;x-amz-date, Signature=0\r\n"
)
# Every counter has seven digits, so that all the requests of a workload have one length.
FIRST_COUNT = 1_000_000

LEGACY = {
    "Expected": {"leaseCounter": {"Value": {"N": "1111111"}}, "leaseOwner": {"Value": {"S": "worker-1"}}},
    "AttributeUpdates": {"leaseCounter": {"Action": "PUT", "Value": {"N": "2222222"}}},
}
EXPRESSIONS = {
    "ConditionExpression": "leaseCounter = :old AND leaseOwner = :owner",
    "UpdateExpression": "SET leaseCounter = :new",
    "ExpressionAttributeValues": {":old": {"N": "1111111"}, ":owner": {"S": "worker-1"}, ":new": {"N": "2222222"}},
}
WORKLOADS = {
    speed.Workload("leases", "64 leases, renewed as KCL does", "", DYNALITE): (LEGACY, 64),
    speed.Workload("expressions", "the same with expressions", "", DYNALITE): (EXPRESSIONS, 64),
    speed.Workload("many-leases", "the same over 64,000 leases", "", DYNALITE): (EXPRESSIONS, 64_000),
}


def dynamodb(action, **members):
    return post("/", json.dumps(members), f"X-Amz-Target: DynamoDB_20120810.{action}\r\n{HEADERS}")


class Leases:
    """A table of leases. Each connection renews its own share of them in turn, so every condition must hold."""

    def __init__(self, port, name, members, count):
        self.counts = [FIRST_COUNT] * count
        self.port = port
        self.turns = list(range(CONNECTIONS))
        update = dynamodb("UpdateItem", TableName=name, Key={"leaseKey": {"S": "shardId-333333333333"}}, **members)
        self.template = update.replace(b"333333333333", b"%012d").replace(b"1111111", b"%d").replace(b"2222222", b"%d")
        self.create(name)

    def create(self, name):
        pool = Pool(self.port)
        call = pool.connections[0].call
        key = [{"AttributeName": "leaseKey", "KeyType": "HASH"}]
        types = [{"AttributeName": "leaseKey", "AttributeType": "S"}]
        call(dynamodb("CreateTable", TableName=name, KeySchema=key, AttributeDefinitions=types, BillingMode="PAY_PER_REQUEST"))
        while call(dynamodb("DescribeTable", TableName=name))["Table"]["TableStatus"] != "ACTIVE":
            time.sleep(0.05)
        puts = [{"PutRequest": {"Item": self.lease(number)}} for number in range(len(self.counts))]
        pool.call_all(dynamodb("BatchWriteItem", RequestItems={name: puts[at : at + 25]}) for at in range(0, len(puts), 25))

    @staticmethod
    def lease(number):
        return {
            "leaseKey": {"S": f"shardId-{number:012}"},
            "leaseOwner": {"S": "worker-1"},
            "leaseCounter": {"N": str(FIRST_COUNT)},
            "checkpoint": {"S": "4" * 56},
            "checkpointSubSequenceNumber": {"N": "0"},
            "ownerSwitchesSinceCheckpoint": {"N": "0"},
            "startingHashKey": {"S": "0"},
            "endingHashKey": {"S": "3" * 39},
        }

    def request(self, worker):
        lease = self.turns[worker]
        count = self.counts[lease]
        self.counts[lease] += 1
        self.turns[worker] = (lease + CONNECTIONS) % len(self.counts)
        return self.template % (lease, count, count + 1)

    def renew(self, seconds):
        """Returns how many renewals succeeded. It reads raw replies, so that it takes little from the server."""
        sockets = [each.socket for each in Pool(self.port, CONNECTIONS).connections]
        workers = {socket.fileno(): (worker, socket) for worker, socket in enumerate(sockets)}
        renewed, deadline = 0, time.monotonic() + seconds
        with select.epoll() as ready:
            for worker, socket in workers.values():
                socket.settimeout(None)
                ready.register(socket, select.EPOLLIN)
                socket.send(self.request(worker))
            while workers:
                events, going_on = ready.poll(STALL_SECONDS), time.monotonic() < deadline
                if not events:
                    raise ConnectionError("The server has stopped answering")
                for number, _ in events:
                    worker, socket = workers[number]
                    reply = socket.recv(4096)
                    while not reply.endswith(b"}") and (more := socket.recv(4096)):
                        reply += more
                    if not reply.startswith(b"HTTP/1.1 200"):
                        raise ConnectionError(f"The server answered {reply!r}")
                    renewed += 1
                    if going_on:
                        socket.send(self.request(worker))
                    else:
                        ready.unregister(workers.pop(number)[1])
        return renewed


class Entrant(speed.Entrant):
    def __init__(self, contender, server, options):
        super().__init__(contender, server, options)
        self.tables = {}

    def load(self, workload, seconds):
        self.server.thaw()
        if workload not in self.tables:
            self.tables[workload] = Leases(self.server.port, workload.name, *WORKLOADS[workload])
        leases = self.tables[workload]
        leases.renew(speed.LEAD_IN_SECONDS)
        started, cpu = time.monotonic(), self.server.cpu_seconds()
        renewed = leases.renew(seconds)
        result = speed.Result(renewed / (time.monotonic() - started), (self.server.cpu_seconds() - cpu) * 1e6 / renewed)
        self.server.freeze()
        return result


def compare(options):
    table = Table("Conditional updates", "Khlong, durable", "Compared with", "Rate", "CPU")
    with contextlib.ExitStack() as running:
        contenders = [speed.KHLONG] if options.no_peers else [speed.KHLONG, DYNALITE]
        entrants = {each: Entrant(each, running.enter_context(each.start(options)), options) for each in contenders}
        for workload in WORKLOADS:
            ours, theirs = speed.take_turns(workload, entrants, options)
            figures = str(speed.Result.over(ours)), *speed.comparison(workload, ours, theirs, options)
            table.add(f"`{workload.name}`: {workload.description}", *figures)
    return table
