"""Starts the servers, reads what they use from /proc, and runs the load generator against them."""

import contextlib
import http.client
import json
import os
import pathlib
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import time

BENCH = pathlib.Path(__file__).resolve().parent.parent
TARGET = BENCH / "target"
LOADGEN = TARGET / "loadgen"
SMALL_HEAP = "-Xmx256m"
START_LIMIT_SECONDS = 60


def prepare(options):
    TARGET.mkdir(exist_ok=True)
    sources = sorted(BENCH.glob("loadgen/*.[ch]"))
    if not LOADGEN.exists() or any(each.stat().st_mtime > LOADGEN.stat().st_mtime for each in sources):
        subprocess.run(["cc", "-O2", "-o", LOADGEN, *BENCH.glob("loadgen/*.c")], check=True)
    subprocess.run([options.khlong, "--version"], stdout=sys.stderr, check=True)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


class Server:
    def __init__(self, command, port, data=None, java_options=""):
        self.command, self.port, self.data = command, port, data
        self.environment = dict(os.environ)
        self.environment["KHLONG_JAVA_OPTS"] = f"{java_options} {os.environ.get('KHLONG_JAVA_OPTS', '')}"
        self.process = None
        self.seconds_to_answer = None

    def start(self):
        if self.answers():
            sys.exit(f"Port {self.port} is in use, and what is on it would be measured instead")
        started = time.monotonic()
        # In this session, the kernel would hang up on a frozen server once the shell that started us had gone.
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, env=self.environment, start_new_session=True)
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > started + START_LIMIT_SECONDS:
                sys.exit(f"{self.command[0]} did not start")
            time.sleep(0.01)
        self.seconds_to_answer = time.monotonic() - started

    def answers(self):
        headers = {"X-Amz-Target": "AmazonSQS.ListQueues", "Content-Type": "application/x-amz-json-1.0"}
        with contextlib.suppress(OSError), contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 10)) as client:
            client.request("POST", "/", '{"MaxResults":1}', headers)
            client.getresponse().read()
            return True
        return False

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *failure):
        self.kill()

    def proc(self, name):
        return pathlib.Path(f"/proc/{self.process.pid}/{name}").read_text()

    def cpu_seconds(self):
        user, system = self.proc("stat").rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def resident_megabytes(self, field="VmRSS"):
        return int(self.proc("status").split(field + ":")[1].split()[0]) // 1024

    def peak_megabytes(self):
        return self.resident_megabytes("VmHWM")

    def disk_megabytes(self):
        usage = subprocess.run(["du", "-sm", "--exclude=ballast", self.data], capture_output=True, text=True)
        return int(usage.stdout.split()[0])

    def load(self, arguments):
        """The generator's figures. A lost, damaged or reordered message ends the run."""
        kind, *flags = arguments.split()
        command = [LOADGEN, kind, f"127.0.0.1:{self.port}", *flags, "--pid", str(self.process.pid)]
        run = subprocess.run(command, stdout=subprocess.PIPE, text=True, cwd=self.data)
        if run.returncode != 0:
            sys.exit(f"loadgen {arguments} failed: {run.stdout}")
        return json.loads(run.stdout)


@contextlib.contextmanager
def khlong(options, *flags, java_options=""):
    port = options.port or free_port()
    # Beside the checkout, because the temp folder may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=TARGET) as folder:
        command = [options.khlong, "serve", "--port", str(port), "--data", f"{folder}/data", *flags]
        with Server(command, port, folder, java_options) as server:
            yield server


@contextlib.contextmanager
def peer(name):
    port = free_port()
    subprocess.run([BENCH / "peer", name.lower(), "--install"], check=True)
    with tempfile.TemporaryDirectory(dir=TARGET) as folder:
        with Server(["env", "--chdir", folder, BENCH / "peer", name.lower(), str(port)], port, folder) as server:
            yield server


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
