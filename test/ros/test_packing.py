"""A coordinator and two workers, posting to a server on loopback."""

import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise

import pytest

from rm_planner.packing.files import format_problem, parse_answer
from rm_planner.packing.random_problem import random_problem
from rm_planner.packing.referee import score
from rm_planner.packing.relay import Standing
from rm_planner.packing.ros import topics

PROBLEM = random_problem(1, largest=16)


def scored(text):
    return score(PROBLEM, parse_answer(text, "answer", len(PROBLEM.stones)))


@pytest.fixture
def server():
    """It notes the time, status and text of each post, and fails while its `status` says so."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            text, status = self.rfile.read(int(self.headers["Content-Length"])), server.status
            server.posts.append((time.monotonic(), status, text.decode()))
            self.send_response(status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.status = [], 503
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_killed_worker_a_failed_post_and_a_restart_lose_nothing(server, graph):
    (graph.folder / "problem.txt").write_text(format_problem(PROBLEM))
    files = {"problem_file": "problem.txt", "answer_file": "answer.txt"}
    offers, announced = graph.heard(topics.OFFERS), graph.heard(topics.BEST)
    # These two strategies compile soonest, which counts under emulation.
    workers = [graph.start("packing_worker", strategy=s, threads=1) for s in ("beam", "ants")]
    url = f"http://127.0.0.1:{server.server_port}/"
    coordinator = graph.start("packing_coordinator", url=url, **files)
    graph.until(lambda: all(" stones by " in worker.output for worker in workers))
    graph.health("packing_coordinator", "the server answered 503")

    # No answer has got through yet, and the worker that found the best one dies.
    leader = graph.until(lambda: announced and announced[-1].worker)
    victim, survivor = sorted(workers, key=lambda worker: leader not in worker.output)
    victim.popen.kill()
    server.status = 200
    standing = Standing(PROBLEM)
    for offer in offers + announced:
        standing.consider(offer)
    graph.until(lambda: server.posts[-1][1] == 200)
    graph.until(lambda: scored(server.posts[-1][2]) <= standing.score)
    assert (survivor.interrupt(), coordinator.interrupt()) == (0, 0)

    best = scored(server.posts[-1][2])
    assert scored((graph.folder / "answer.txt").read_text()) == best
    assert all(later[0] - earlier[0] >= 1 for earlier, later in pairwise(server.posts))
    accepted = [scored(text) for _, status, text in server.posts if status == 200]
    assert all(later < earlier for earlier, later in pairwise(accepted))

    again = graph.start("packing_coordinator", **files)
    graph.until(lambda: f"{best}, from answer.txt" in again.output)
