from random import Random

import pytest

from bpmn_studio.explain.narration import narrate, step_sentences
from bpmn_studio.explain.scenarios import scenarios
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.flow import Flow, step_numbers
from bpmn_studio.process.fragments import Branch, End, OneOrMore, OnEvent, Parallel, Phase, Repeat
from tests.critic.sketches import choice, id_of, sketch, step, whole
from tests.process.strategies import random_process

ORDERS = whole(
    step("Check credit", "Sales", reads=["Order"]),
    choice("Credit good?", {"Yes": [], "No": [End(label="Refused")]}),
    Parallel(branches=[[step("Pack", "Warehouse")], [step("Bill", None, kind="service")]]),
    step("Ship", "Warehouse"),
)


def ways(count, name="Way"):
    return choice(f"{name}?", {f"{name} {i}": [step(f"Do {name} {i}")] for i in range(count)})


def test_the_narration():
    assert narrate(ORDERS, "en").splitlines() == [
        "It starts with “Order arrives”.",
        "1. Sales: Check credit. It uses “Order”.",
        "Decision “Credit good?”: if “Yes”, go on to steps 2 and 3; if “No”, the process ends (“Refused”).",
        "Step 2 and step 3 start at the same time.",
        "2. Warehouse: Pack. Then wait for the other paths, and then go on to step 4.",
        "3. The system: Bill.",
        "The paths meet again after “Pack” and “Bill”.",
        "4. Warehouse: Ship. Then the process ends (“Done”).",
    ]


def test_spanish_contracts_its_articles_and_a_phase_is_indented():
    artifact = whole(Phase(label="Preparar", body=[Repeat(body=[step("Redactar", "Ventas")], label="¿Errores?")]))
    lines = narrate(artifact, "es").splitlines()
    assert lines[2] == "    2. Ventas: Redactar."
    assert "se vuelve al paso 2" in lines[3]


def test_a_step_sentence_stands_alone():
    artifact = whole(
        choice("", {"the order is large": [step("Sign", "Manager", writes=["Permit"])], "Small": []}), step("Ship")
    )
    sentences = step_sentences(artifact, "en")
    assert list(sentences) == list(step_numbers(artifact))
    expected = "If the order is large, Manager does “Sign”. It produces “Permit”. Then go on to step 2."
    assert sentences[id_of(artifact, "Sign")] == expected


def test_nothing_to_tell():
    assert (narrate(ProcessArtifact(), "en"), scenarios(ProcessArtifact(), "en")) == ("There are no steps yet.", [])


def test_scenarios_tell_concrete_cases_the_usual_one_first():
    usual, refused = scenarios(ORDERS, "en")
    assert (usual.title, refused.title) == ("Credit good? Yes → Done", "Credit good? No → Refused")
    assert usual.text == (
        "It starts with “Order arrives”. Sales does “Check credit”. Credit good? Yes. Warehouse does “Pack”. "
        "At the same time, the system does “Bill”. Once all of that is done, Warehouse does “Ship”. "
        "The process ends (“Done”)."
    )
    assert refused.path[-1] == id_of(ORDERS, "Refused")


@pytest.mark.parametrize(
    ("blocks", "fewest"),
    [
        ([step("Pack")], 1),
        ([ways(2), ways(3, "Size"), ways(2, "Kind")], 3),
        ([choice("Big?", {"Yes": [ways(3)], "No": []}), ways(4, "Size")], 4),
        ([Parallel(branches=[[ways(2)], [ways(3, "Size")]])], 3),
        ([choice("Good?", {"Yes": [], "No": [End()]}), ways(2)], 3),
        ([Repeat(body=[ways(3)], label="Again?")], 1),
        ([OneOrMore(branches=[Branch(condition=name, blocks=[step(name)]) for name in "ABC"])], 1),
        ([step("Pay"), OnEvent(trigger="error", blocks=[step("Phone")]), Phase(label="Rest", body=[ways(2)])], 2),
        ([step("Pay"), OnEvent(trigger="timer", interrupting=False, blocks=[step("Remind")])], 1),
    ],
)
def test_scenarios_are_the_fewest(blocks, fewest):
    assert len(scenarios(whole(*blocks), "es")) == fewest


@pytest.mark.parametrize("seed", range(60))
def test_scenarios_take_every_flow_and_only_from_where_they_have_been(seed):
    artifact = random_process(Random(seed))
    flow, cases = Flow(artifact), scenarios(artifact, "en")
    if step_numbers(artifact) and not any(getattr(node, "event_type", "") == "terminate" for node in artifact.nodes):
        assert {each for case in cases for each in case.path} >= flow.edges.keys()
    for case in cases:
        assert "stuck" not in case.text
        assert all(flow.edges[e].source_id in case.path[:i] for i, e in enumerate(case.path) if e in flow.edges)


def test_a_scenario_that_gets_stuck_says_so():
    cases = scenarios(sketch("start > x:a > [A] Pack > +:b > end", "x:a > [B] Book > +:b"), "en")
    assert [case.text.endswith("Here the process gets stuck.") for case in cases] == [True, True]
