"""A cluster whose database is a millisecond away: FIFO beside a standard queue, and the takeover of many queues."""

import concurrent.futures
import contextlib
import socket
import threading
import time
import urllib.parse

from . import servers
from .client import Connection, Pool, queue_url, sqs
from .cluster import postgres
from .report import Table
from .speed import Result

DELAY_SECONDS = 0.001
WARMUP_SECONDS = 10
WATCHED_QUEUES = 40


class SlowLink:
    """A proxy that holds back what is sent to the database."""

    def __init__(self, url):
        self.target = urllib.parse.urlsplit(url).port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self.target}/", f":{self.listener.getsockname()[1]}/")
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        while True:
            node, database = self.listener.accept()[0], socket.create_connection(("127.0.0.1", self.target))
            for source, sink in (node, database), (database, node):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self.pump, args=(source, sink, source is node), daemon=True).start()

    def pump(self, source, sink, slow):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 18):
                if slow:
                    time.sleep(DELAY_SECONDS)
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


def fifo(options):
    table = Table("1 ms from the database", "Standard queue", "FIFO queue", "FIFO's share")
    with postgres() as (url, _), servers.khlong(options, "--store", SlowLink(url).url) as node:
        for batch in 1, 10:
            timing = f"--batch {batch} --warmup {round(options.warmup * WARMUP_SECONDS)} --seconds {options.seconds}"
            standard, ordered = (Result.of(node.load(f"{kind} {timing}")) for kind in ("sqs", "fifo"))
            table.add(f"Batches of {batch}", str(standard), str(ordered), f"{ordered.per_second / standard.per_second:.0%}")
    return table


def longest_wait(node, event):
    """The longest time that a send to one of some queues takes, retries included, while the event happens."""
    done = threading.Event()

    def watch(number):
        client, longest = Connection(node.port), 0
        while not done.wait(0.05):
            started = time.monotonic()
            while not answered(client, sqs("SendMessage", QueueUrl=queue_url(f"q{number}"), MessageBody="x")):
                time.sleep(0.05)
            longest = max(longest, time.monotonic() - started)
        return longest

    with concurrent.futures.ThreadPoolExecutor(WATCHED_QUEUES) as threads:
        waits = threads.map(watch, range(WATCHED_QUEUES))
        try:
            outcome = event()
            time.sleep(2)
        finally:
            done.set()
        return outcome, max(waits)


def answered(client, request):
    try:
        return client.call(request)
    except ConnectionError as refusal:
        if " 503 " not in str(refusal):
            raise
        return None


def takeover(options):
    table = Table("Longest wait for a queue, 1 ms from the database", "A node joins", "A node stops")
    for queues in 1_000, 10_000:
        with postgres() as (url, _), contextlib.ExitStack() as running:
            link = SlowLink(url)
            first = running.enter_context(servers.khlong(options, "--store", link.url))
            Pool(first.port).call_all(sqs("CreateQueue", QueueName=f"q{n}") for n in range(queues))
            second, joining = longest_wait(first, lambda: running.enter_context(servers.khlong(options, "--store", link.url)))
            _, stopping = longest_wait(second, lambda: (first.process.terminate(), first.process.wait()))
            table.add(f"{queues:,} queues", f"{joining:.2f} s", f"{stopping:.2f} s")
    return table


CHECKS = {"distant-fifo": fifo, "takeover": takeover}
