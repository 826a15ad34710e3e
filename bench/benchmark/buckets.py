"""Objects of three sizes and a listing of a million keys, beside SeaweedFS and the disk itself."""

import contextlib
import itertools
import os
import re
import select
import statistics
import tempfile
import threading
import time
from typing import NamedTuple

from . import servers, speed
from .client import Connection, Pool
from .report import Table, progress

KIB, MIB = 1 << 10, 1 << 20
STALL_SECONDS = 120
LISTED_KEYS = 1_000_000
SEAWEEDFS = speed.Contender("SeaweedFS", lambda options: servers.peer("SeaweedFS"), 2, 2)
LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class Size(NamedTuple):
    label: str
    bytes: int
    connections: int
    kept: int  # Keys are used again after this many, so that a run does not fill the disk.


SIZES = [Size("4 KB", 4 * KIB, 64, 1_000_000), Size("1 MiB", MIB, 8, 1_000), Size("100 MiB", 100 * MIB, 4, 12)]


def head(method, target, length=0):
    return f"{method} {target} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {length}\r\n\r\n".encode()


def create_bucket(port, name):
    """SeaweedFS answers for a few seconds before it can store anything."""
    deadline = time.monotonic() + servers.START_LIMIT_SECONDS
    for request in head("PUT", f"/{name}"), head("PUT", f"/{name}/~first", 5) + b"first":
        while True:
            try:
                Connection(port).call(request)
                break
            except ConnectionError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.5)


def small_calls(port, connections, requests):
    """Keeps a request under way on each connection, from one thread. Returns how many were answered."""
    sockets = {each.socket.fileno(): each.socket for each in Pool(port, connections).connections}
    answered, waiting = 0, 0
    with select.epoll() as ready:
        for socket, request in zip(sockets.values(), requests):
            socket.settimeout(None)
            ready.register(socket, select.EPOLLIN)
            socket.sendall(request)
            waiting += 1
        while waiting:
            events = ready.poll(STALL_SECONDS)
            if not events:
                raise ConnectionError("The server has stopped answering")
            for number, _ in events:
                socket = sockets[number]
                reply = socket.recv(16 * KIB)
                if not reply.startswith(b"HTTP/1.1 200"):
                    raise ConnectionError(f"The server answered {reply[:500]!r}")
                left = reply.index(b"\r\n\r\n") + 4 + int(LENGTH.search(reply)[1]) - len(reply)
                while left > 0:
                    left -= len(socket.recv(left))
                answered += 1
                if request := next(requests, None):
                    socket.sendall(request)
                else:
                    waiting -= 1
    return answered


def large_call(connection, request, body, scratch):
    connection.ask(request)
    connection.ask(body)
    lines = b"".join(iter(connection.reader.readline, b"\r\n"))
    if not lines.startswith(b"HTTP/1.1 200"):
        raise ConnectionError(f"The server answered {lines!r}")
    left = int(LENGTH.search(lines)[1])
    while left > 0:
        left -= connection.reader.readinto(scratch[: min(left, len(scratch))]) or left


def in_threads(count, work):
    """Runs the work on several threads at once, and adds up what they return."""
    results = []
    threads = [threading.Thread(target=lambda: results.append(work())) for _ in range(count)]
    for step in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            step(thread)
    if len(results) < count:
        raise ConnectionError("A client failed")
    return sum(results)


def until(seconds, items):
    deadline = time.monotonic() + seconds
    return itertools.takewhile(lambda item: time.monotonic() < deadline, items)


class Objects:
    """One bucket's objects of one size."""

    def __init__(self, port, size):
        self.port, self.size, self.bucket = port, size, f"size-{size.bytes}"
        self.data = os.urandom(size.bytes)
        self.written = 0
        create_bucket(port, self.bucket)

    def run(self, method, seconds):
        """Returns how many calls ended."""
        puts = method == "PUT"
        first, keys = (self.written, self.size.kept) if puts else (0, min(self.written, self.size.kept))
        body = self.data if puts else b""
        numbers = until(seconds, itertools.count(first))
        heads = map(lambda number: head(method, f"/{self.bucket}/{number * (1 if puts else 7919) % keys:08}", len(body)), numbers)
        if self.size.bytes < MIB:
            done = small_calls(self.port, self.size.connections, (each + body for each in heads))
        else:
            done = in_threads(self.size.connections, lambda: self.large_calls(heads, body))
        self.written += done if puts else 0
        return done

    def large_calls(self, heads, body):
        connection, scratch = Connection(self.port), memoryview(bytearray(MIB))
        return len([large_call(connection, request, body, scratch) for request in heads])


class Entrant(speed.Entrant):
    def __init__(self, contender, server, options):
        super().__init__(contender, server, options)
        self.objects = {}

    def load(self, workload, seconds):
        method, size = workload.arguments
        self.server.thaw()
        if size not in self.objects:
            self.objects[size] = Objects(self.server.port, size)
        started, cpu = time.monotonic(), self.server.cpu_seconds()
        done = self.objects[size].run(method, seconds)
        result = speed.Result(done / (time.monotonic() - started), (self.server.cpu_seconds() - cpu) * 1e6 / done)
        self.server.freeze()
        return result


def synced_files_per_second(size, seconds):
    """As many writers as there are connections, each of which syncs an object's worth and starts again."""
    data, deadline = os.urandom(size.bytes), time.monotonic() + seconds

    def write():
        with tempfile.TemporaryFile(dir=servers.TARGET, buffering=0) as file:
            for count in itertools.count():
                if time.monotonic() > deadline:
                    return count
                file.write(data)
                os.fdatasync(file.fileno())

    started = time.monotonic()
    return in_threads(size.connections, write) / (time.monotonic() - started)


def rate(size, per_second):
    return f"{per_second:,.0f}/s" if size.bytes < MIB else f"{per_second * size.bytes / MIB:,.0f} MiB/s"


def contenders(options):
    return [speed.KHLONG._replace(first_warmup=15, warmup=4)] + ([] if options.no_peers else [SEAWEEDFS])


def transfers(options):
    table = Table("Objects", "Khlong, synced", "SeaweedFS, not synced", "The disk, synced")
    with contextlib.ExitStack() as running:
        entrants = [Entrant(each, running.enter_context(each.start(options)), options) for each in contenders(options)]
        for size, method in itertools.product(SIZES, ["PUT", "GET"]):
            workload = speed.Workload(f"{method} {size.label}", "", (method, size))
            for entrant in entrants:
                entrant.warm_up(workload)
            turns = zip(*([entrant.measure(workload) for entrant in entrants] for _ in range(2)))
            results = map(speed.Result.over, turns)
            rates = [f"{rate(size, per_second)}, {microseconds:,.0f} µs" for per_second, microseconds in results]
            disk = rate(size, synced_files_per_second(size, speed.turn_seconds(options))) if method == "PUT" else ""
            table.add(f"{method} {size.label}, {size.connections} at once", *(rates + [""])[:2], disk)
    return table


def page_milliseconds(port, keys, query):
    connection, taken = Connection(port), []
    for turn in range(120):
        start = turn * 7919 % (keys - 1_000)
        began = time.perf_counter()
        page = connection.call(head("GET", f"/listed?list-type=2&{query.format(folder=start // 1_000, key=start)}"))
        taken.append(1000 * (time.perf_counter() - began))
        assert b"<KeyCount>0<" not in page
    return statistics.median(taken[60:])


def listings(options):
    table = Table("A page of a listing", "1,000 keys from anywhere", "10 folders of 1,000 keys")
    for contender in contenders(options):
        with contender.start(options) as server:
            create_bucket(server.port, "listed")
            for start, end in itertools.pairwise([0, LISTED_KEYS // 100, LISTED_KEYS // 10, LISTED_KEYS]):
                progress(f"{contender.name}: putting keys up to {end:,}")
                small_calls(server.port, 64, (head("PUT", f"/listed/{n // 1_000:04}/{n:07}") for n in range(start, end)))
                queries = "start-after={folder:04}/{key:07}", "delimiter=/&max-keys=10"
                table.add(f"{contender.name}, {end:,} keys", *(f"{page_milliseconds(server.port, end, each):.1f} ms" for each in queries))
    return table


CHECKS = {"objects": transfers, "listing": listings}
