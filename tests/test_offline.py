"""With its models cached, a local run needs no network and tries to use none."""

import json
import subprocess
import sys

from support.chat_server import ChatServer

from unfounded.encoders.nli import larger
from unfounded.hub import fetch
from unfounded.languages import load_language

SUBJECT = "HuggingFaceTB/SmolLM2-135M-Instruct"

# An audit hook cannot be removed, so it gets a process of its own. It sees Python's sockets, and not a C library's.
WATCHED = """
import json, sys

attempts = []

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getaddrinfo", "socket.gethostbyname"):
        attempts.append(f"{event} {arguments}")
        raise OSError("no network")

sys.addaudithook(watch)
import unfounded

try:
    exec(sys.argv[1])
finally:
    print(json.dumps(attempts))
"""

LOCAL_RUN = f"""
assert unfounded.check("The mill closed in 1998.", "The mill closed in 1988.").hallucinated
run = unfounded.bench("local:{SUBJECT}", only="precise-wiki-qa", n=1, seed=1, max_tokens=16, out="run")
assert next(iter(run.results())).response
"""


def watched(program, folder):
    command = [sys.executable, "-c", WATCHED, program]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done, json.loads(done.stdout.splitlines()[-1])


def test_a_local_run_opens_no_connection(tmp_path):
    english = load_language("en")
    writing = english.questions
    encoders = (english.nli_checkpoint, larger(english.nli_checkpoint))
    for name in (SUBJECT, *encoders, writing.writer_checkpoint, writing.reader_checkpoint):
        fetch(name)

    done, attempts = watched(LOCAL_RUN, tmp_path)

    assert attempts == []
    assert done.returncode == 0, done.stderr


def test_a_connection_would_be_seen(tmp_path):
    with ChatServer() as server:
        _, attempts = watched(f"import socket; socket.create_connection(('127.0.0.1', {server.port}))", tmp_path)

    assert str(server.port) in attempts[0]
