"""`tickercast serve` as a real process, and a signed-in visitor for it."""

import re
import subprocess
import sys
import time

import psutil
import requests

from tickercast.server.admin import secrets
from tickercast.server.jobs import records

_HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
"""Whatever a shell runs in the background ignores it."""
COMMAND = [sys.executable, "-c", f"{_HEED_CTRL_C}; from tickercast.cli import main; main()"]


def eventually(found, seconds=300):
    """The first truthy answer."""
    deadline = time.monotonic() + seconds
    while not (answer := found()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(0.02)
    return answer


def finished(number):
    return eventually(lambda: not (job := records.find(number)).is_open and job)


def csrf_token(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page)[1]


def sign_in_link():
    """For an admin in this process."""
    return f"/admin/sign-in?token={secrets.new_link_token()}"


class Server:
    def __init__(self, *arguments):
        command = [*COMMAND, "serve", "--port", "0", "--no-browser", *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url, self.link = (re.search(r"http\S+", self.process.stdout.readline())[0] for _ in range(2))
        self.visitor = requests.Session()
        self.visitor.trust_env = False

    def sign_in(self):
        self.token = csrf_token(self.visitor.get(self.link).text)
        return self

    def queue(self, path, **fields):
        """Send a form that starts a job, and return the job's number."""
        reply = self.visitor.post(f"{self.url}admin/{path}", fields | {"csrf_token": self.token})
        assert reply.ok, reply.text
        return int(reply.url.rpartition("/")[2])

    def worker(self):
        return eventually(psutil.Process(self.process.pid).children)[0]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process.returncode is None:
            self.kill()
