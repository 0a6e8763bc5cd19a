"""The loop that hands tasks to workers."""

import itertools

import pytest

from arena.workers.pool import TASKS_PER_WORKER, Workers


def square(worker, number):
    return number * number


@pytest.mark.parametrize("jobs", [1, 3])
def test_every_task_is_done_once_and_drawn_only_a_few_ahead(jobs):
    drawn, results = [], []
    with Workers(jobs).started([]) as workers:
        for result in workers.map(square, (drawn.append(n) or n for n in range(50))):
            assert len(drawn) - len(results) <= TASKS_PER_WORKER * jobs
            results.append(result)
    assert sorted(results) == [n * n for n in range(50)]


def test_a_stop_ends_an_endless_map():
    with Workers(2).started([]) as workers:
        results = [workers.stop() for _ in workers.map(square, itertools.count())]
    assert 1 <= len(results) <= 2 * TASKS_PER_WORKER


def test_an_error_in_a_task_stops_the_others():
    with Workers(2).started([]) as workers:
        with pytest.raises(TypeError):
            list(workers.map(square, itertools.chain([1, None], itertools.count())))
        assert workers.stopped
