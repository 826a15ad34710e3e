"""Just enough of an AWS client for what the load generator does not do. Asking and hearing are separate steps."""

import json
import socket
import urllib.parse

ACCOUNT = "000000000000"
JSON_SERVICES = {"sqs": ("AmazonSQS", "1.0"), "kinesis": ("Kinesis_20131202", "1.1"), "firehose": ("Firehose_20150804", "1.1")}


def sqs(action, **members):
    return json_request("sqs", action, members)


def kinesis(action, **members):
    return json_request("kinesis", action, members)


def firehose(action, **members):
    return json_request("firehose", action, members)


def sns(action, members):
    form = urllib.parse.urlencode({"Action": action, "Version": "2010-03-31", **members})
    return post("/", form, "Content-Type: application/x-www-form-urlencoded\r\n")


def json_request(service, action, members):
    prefix, version = JSON_SERVICES[service]
    headers = f"X-Amz-Target: {prefix}.{action}\r\nContent-Type: application/x-amz-json-{version}\r\n"
    return post("/", json.dumps(members), headers)


def post(path, body="", headers=""):
    return f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}Content-Length: {len(body)}\r\n\r\n{body}".encode()


def queue_url(name):
    return f"http://127.0.0.1/{ACCOUNT}/{name}"


def arn(service, name):
    return f"arn:aws:{service}:us-east-1:{ACCOUNT}:{name}"


class Connection:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=300)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = self.socket.makefile("rb")

    def ask(self, request):
        self.socket.sendall(request)

    def hear(self):
        """The next reply, parsed if it is JSON. Anything but a 200 or 202 ends the run."""
        status, length = self.reader.readline(), 0
        while line := self.reader.readline().strip():
            if line.lower().startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        body = self.reader.read(length)
        if b" 200 " not in status and b" 202 " not in status:
            raise ConnectionError(f"The server answered {status!r} {body[:300]!r}")
        return json.loads(body) if body.startswith(b"{") else body

    def call(self, request):
        self.ask(request)
        return self.hear()

    def close(self):
        self.reader.close()
        self.socket.close()


class Pool:
    """Connections that work in step: all of them ask, and then all of them hear."""

    def __init__(self, port, size=50):
        self.connections = [Connection(port) for _ in range(size)]

    def call_all(self, requests):
        requests, replies, size = list(requests), [], len(self.connections)
        for start in range(0, len(requests), size):
            wave = list(zip(self.connections, requests[start : start + size]))
            for connection, request in wave:
                connection.ask(request)
            replies += [connection.hear() for connection, _ in wave]
        return replies
