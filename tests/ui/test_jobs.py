import math
import threading
import time

import pytest

from weaktie import progress
from weaktie.progress import Cancelled
from weaktie.ui import jobs


def until_set(event):
    def work():
        while not event.wait(0.01):
            progress.report("Training", 1, 2, loss=0.5)
        return "trained"

    return work


def finish(job):
    assert job.finished.wait(30)
    return job.result()


def test_identical_requests_share_one_job():
    gate = threading.Event()
    first, second = jobs.start("same", until_set(gate), "ann"), jobs.start("same", pytest.fail, "bob")
    gate.set()
    assert first is second
    assert finish(second) == "trained"


def test_slow_jobs_queue_and_quick_ones_pass_them():
    gate, order = threading.Event(), []
    slow = jobs.start("slow", until_set(gate), "ann", "queue")
    behind = jobs.start("behind", lambda: order.append("behind"), "bob", "queue")
    finish(jobs.start("slider", lambda: order.append("slider"), "cy"))
    assert (slow.ahead, behind.ahead, order) == (0, 1, ["slider"])
    gate.set()
    finish(behind)
    assert order == ["slider", "behind"]


def test_a_job_stops_only_when_its_last_watcher_leaves():
    job = jobs.start("shared", until_set(threading.Event()), "ann", "queue")
    job.watch("bob")
    job.leave("ann")
    while len(job.losses.get("Training", ())) < 3:
        assert not job.finished.wait(0.01)
    job.leave("bob")
    with pytest.raises(Cancelled):
        finish(job)


def test_a_job_that_nobody_looks_at_stops(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 0.05)
    with pytest.raises(Cancelled):
        finish(jobs.start("forgotten", until_set(threading.Event()), "ann"))


def test_a_failure_does_not_block_the_queue():
    broken, fine = jobs.start("broken", lambda: 1 / 0, "ann", "queue"), jobs.start("fine", lambda: 1, "bob", "queue")
    assert finish(fine) == 1
    with pytest.raises(ZeroDivisionError):
        finish(broken)


def test_a_slow_job_pauses_while_a_visitor_waits(monkeypatch):
    monkeypatch.setattr(jobs, "GIVE_WAY", 30)
    gate = threading.Event()
    jobs.start("a page", until_set(gate), "ann")
    slow = jobs.start("training", lambda: progress.report("Training"), "bob", "queue")
    assert not slow.finished.wait(0.2)
    monkeypatch.setattr(jobs, "note_request", lambda: None)
    monkeypatch.setattr(jobs, "_last_request", -math.inf)
    gate.set()
    finish(slow)


def test_idle_work_waits_while_a_visitor_does(monkeypatch):
    monkeypatch.setattr(jobs, "LONGEST_WAIT", 30)
    gate = threading.Event()
    jobs.start("waited for", until_set(gate), "ann")
    curve = jobs.start("curve", lambda: iter("abc"), "ann", "idle")
    time.sleep(0.2)
    assert curve.parts == []
    gate.set()
    assert finish(curve) == ["a", "b", "c"]
