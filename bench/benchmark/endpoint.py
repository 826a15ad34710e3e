"""A slow HTTP endpoint on the loopback address, which holds any number of calls open at once."""

import asyncio
import json
import queue
import re
import threading


class SlowEndpoint:
    def __init__(self, seconds):
        self.seconds, self.answered = seconds, 0
        self.confirmations = queue.Queue()
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=4096))
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def serve(self, reader, writer):
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                body = await reader.readexactly(int(re.search(rb"content-length: *(\d+)", head)[1]))
                if b"subscriptionconfirmation" in head:
                    self.confirmations.put(json.loads(body))
                else:
                    await asyncio.sleep(self.seconds)
                    self.answered += 1
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()
