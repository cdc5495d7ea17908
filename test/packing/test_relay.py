import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hardware import wait_for
from hypothesis import given
from hypothesis import strategies as st

from rm_common.errors import InputError
from rm_planner.packing import relay
from rm_planner.packing.delivery import Courier, file_destination, url_destination
from rm_planner.packing.problem import Placement, Problem, Score
from rm_planner.packing.relay import NO_OFFER, Offer, Outbox, Reporter, Standing

PROBLEM = Problem(frozenset((x, 0) for x in range(5)), (frozenset({(0, 0)}),) * 4)


def row(length):
    """An answer that skips the first stones, and lays the others side by side."""
    return (None,) * (4 - length) + tuple(Placement(x, 0, False, 0) for x in range(length))


def offer(length):
    return Standing(PROBLEM).offer("w", row(length))


def test_only_improvements_count():
    standing = Standing(PROBLEM)
    taken = [standing.consider(offer(length)) for length in (0, 2, 1, 2, 3)]
    assert taken == [False, True, False, False, True]
    assert (standing.score, standing.answer(standing.best)) == (Score(2, 3), row(3))


def test_an_answer_to_another_problem_is_passed_over():
    other = Standing(Problem(PROBLEM.free | {(0, 1)}, PROBLEM.stones))
    assert not other.consider(offer(2))


@pytest.mark.parametrize(
    ("answer", "message"), [("0 0 H 0,0 0 H 0,,,", "w's answer is illegal"), ("?", "line 1")]
)
def test_a_bad_offer_is_named_and_changes_nothing(answer, message):
    standing = Standing(PROBLEM)
    with pytest.raises(InputError, match=message):
        standing.consider(Offer("w", standing.digest, answer))
    assert standing.best is None


def test_a_worker_repeats_its_answer_until_one_as_good_is_announced():
    reporter = Reporter(PROBLEM)
    assert reporter.due(0.0) is None
    reporter.found(offer(1))
    assert [reporter.due(now) for now in (0.0, 0.5, 1.0)] == [offer(1), None, offer(1)]
    reporter.found(offer(2))
    assert reporter.due(1.1) == offer(2)
    reporter.hear(offer(2))
    assert reporter.due(9.0) is None


def test_a_worker_hands_a_dead_workers_answer_to_a_new_coordinator():
    reporter = Reporter(PROBLEM)
    reporter.hear(offer(3))
    reporter.found(offer(1))
    assert reporter.due(0.0) is None
    reporter.hear(NO_OFFER)
    assert reporter.due(1.0) == offer(3)


@given(st.lists(st.tuples(st.floats(0, 1.5), st.booleans(), st.booleans()), max_size=40))
def test_submissions_are_a_second_apart_always_the_newest_and_never_lost(events):
    outbox, now, newest, ended, busy, delivered = Outbox(0.0), 0.0, 0, 0.0, None, []
    for pause, improves, succeeds in events + [(1.5, False, True)] * 3:
        now += pause
        if improves:
            outbox.put(newest := newest + 1)
        if busy is not None:
            assert outbox.take(now) is None
            outbox.finish(succeeds, now)
            delivered += [busy] * succeeds
            ended, busy = now, None
        elif (busy := outbox.take(now)) is not None:
            assert busy == newest
            assert now >= ended + 1
    assert delivered == sorted(set(delivered))
    assert delivered[-1:] == ([newest] if newest else [])


@pytest.fixture
def server(monkeypatch):
    """On loopback. It answers with its `statuses` in turn, where None hangs up, and then 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            if status := server.statuses.pop(0) if server.statuses else 200:
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

    monkeypatch.setattr(relay, "SUBMISSION_INTERVAL", 0.01)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.statuses = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/answer?token=secret"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_failed_or_redirected_post_is_made_again(server):
    server.statuses += [503, None, 302]
    courier = Courier(url_destination(server.url, 30.0))
    courier.send(row(1))
    wait_for(lambda: courier.delivered, 30.0)
    assert courier.close()
    assert server.posts == [("/answer?token=secret", b"\r\n\r\n\r\n0 0 H 0\r\n")] * 4


def test_closing_says_when_the_last_answer_has_not_arrived(server):
    server.statuses += [500] * 10_000
    courier = Courier(url_destination(server.url, 30.0))
    courier.send(row(1))
    assert not courier.close()
    assert courier.failure == "the server answered 500"


def test_closing_waits_out_the_second_and_writes_the_best_answer(tmp_path):
    start = time.monotonic()
    courier = Courier(file_destination(tmp_path / "answer.txt"))
    courier.send(row(1))
    courier.send(row(2))
    assert courier.close()
    assert time.monotonic() - start >= 1
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"\r\n\r\n0 0 H 0\r\n1 0 H 0\r\n"]


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1/secret",
        "file:///secret",
        "http://127.0.0.1:x/secret",
        "http://a:secret@127.0.0.1",
        "http://127.0.0.1/a secret",
    ],
)
def test_a_bad_url_is_refused_without_being_repeated(url):
    with pytest.raises(InputError, match="url must read") as error:
        url_destination(url, 1.0)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("name", [".", "missing/answer.txt"])
def test_an_answer_file_that_cannot_be_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="plain file"):
        file_destination(tmp_path / name)
