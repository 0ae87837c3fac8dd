"""Small seeded runs of the benchmarks, which raise on any turn that is lost, doubled or half done."""

import pytest

from benchmarks import crashes
from benchmarks.storage_size import growth


def test_kills_lose_no_acknowledged_turn(settings):
    assert crashes.kills(settings, times=4, seed=1)["turns"] >= 4


@pytest.mark.parametrize("settings", ["postgres"], indirect=True)
def test_a_database_restart_costs_only_a_retry(settings, postgres):
    assert crashes.restarts(settings, postgres, times=1, seed=1) == {"storage_unavailable": 1}


def test_eight_processes_lose_and_double_nothing(settings):
    assert crashes.competing(settings, writers=8, each=1) == 8


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
def test_a_turn_costs_under_forty_kilobytes(settings):
    found = growth(settings, [21, 36])
    assert 0 < found[36][0] - found[21][0] < 15 * 40_000
