from itertools import islice

from benchmarks.gaps import measure
from benchmarks.gaps_knockouts import KNOCK_OUTS
from benchmarks.gaps_processes import generated_processes
from bpmn_studio.studio import Studio


def test_each_kind_of_gap_is_asked_about_first_and_restored():
    with Studio() as studio:
        results = measure(studio, islice(generated_processes(0), 10), seed=0)
    assert {outcome.kind for outcome in results.outcomes} == {kind.__name__ for kind in KNOCK_OUTS}
    assert {(outcome.asked_at, outcome.is_restored) for outcome in results.outcomes} == {(1, True)}
    assert (results.left_out, results.must_fix_when_whole) == ([], {})
