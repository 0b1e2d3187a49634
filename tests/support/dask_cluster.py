"""A real `dask scheduler` and real `dask worker` processes, on loopback."""

import json
import os
import subprocess
import sys
import time


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


class DaskCluster:
    """Its processes get the environment of the moment at which they start."""

    def __init__(self, folder):
        from distributed import Client

        self.folder = folder
        self.file = folder / "scheduler.json"
        self._workers = []
        self.scheduler = self._start("scheduler", "--port", "0", DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="1")
        wait_until(lambda: self.file.exists() and self.file.read_text().endswith("}"))
        self.address = json.loads(self.file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    @property
    def workers(self):
        return [worker for worker in self._workers if worker.poll() is None]

    def add_worker(self, **environment):
        flags = ["--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", self.folder]
        self._workers.append(self._start("worker", *flags, **environment))
        return self._workers[-1]

    def settle(self, workers):
        while len(self.workers) < workers:
            self.add_worker()
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))

    def close(self):
        self.client.close()
        for process in (*self._workers, self.scheduler):
            kill(process)

    def _start(self, role, *flags, **environment):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", role, *loopback, "--scheduler-file", self.file, *flags]
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log)


def kill(process):
    process.kill()
    process.wait()
