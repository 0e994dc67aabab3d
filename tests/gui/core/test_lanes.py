import itertools
import operator
import os
import time

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from tests.gui.driving import wait_until
from workbench.errors import LimitError, UsageError
from workbench.gui.core.lanes import Lane
from workbench.hosts.registry import dialect_named
from workbench.worker.client import Worker

pytestmark = pytest.mark.cold_workers


@pytest.fixture
def lane():
    lane = Lane(Worker(), patience=0.05)
    yield lane
    lane.close()


def drain(lane):
    wait_until(lambda: not lane.busy())


def test_the_newest_call_of_a_key_wins(lane):
    answers = []
    for number in range(20):
        lane.run("sum", operator.add, number, 100, done=answers.append)
    lane.run("other", operator.neg, 1, done=answers.append)
    drain(lane)
    assert answers == [119, -1]


def test_calls_slip_into_an_endless_stream_which_can_be_cancelled(lane):
    items, answers = [], []
    lane.stream("count", itertools.count, item=items.append)
    wait_until(lambda: items)
    lane.run("sum", operator.add, 1, 2, done=answers.append)
    wait_until(lambda: answers)
    lane.cancel("count")
    seen = len(items)
    lane.run("sum", operator.add, 2, 2, done=answers.append)
    drain(lane)
    assert (answers, items) == ([3, 4], list(range(seen)))


def test_a_stream_goes_on_where_it_was_after_the_worker_dies(lane):
    items, errors = [], []
    lane.stream("count", itertools.count, item=items.append)
    wait_until(lambda: items)
    lane.run("die", os._exit, 3, failed=errors.append)
    wait_until(lambda: errors)
    wanted = len(items) + 50
    wait_until(lambda: len(items) > wanted)
    assert isinstance(errors[0], LimitError)
    assert items == list(range(len(items)))


def test_a_replaced_runaway_is_killed(lane):
    answers = []
    lane.run("job", os.getpid, done=answers.append)
    drain(lane)
    lane.run("job", time.sleep, 3600, done=answers.append)
    wait_until(lambda: lane._running)
    lane.run("job", os.getpid, done=answers.append)
    drain(lane)
    assert len(set(answers)) == 2


def test_errors_go_to_their_handler_and_nothing_to_a_deleted_owner(lane):
    handled, unhandled, owner = [], [], QObject()
    lane.unhandled.connect(unhandled.append)
    lane.run("a", dialect_named, "x", failed=handled.append)
    lane.run("b", dialect_named, "y")
    lane.run("c", operator.neg, 1, done=handled.append, owner=owner)
    owner.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    drain(lane)
    assert [type(error) for error in handled + unhandled] == [UsageError, UsageError]
