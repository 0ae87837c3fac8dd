"""However wrong the tags, the edits apply as one batch and leave a valid process."""

from random import Random

import pytest

from bpmn_studio.analyst.embedded.branches import Branches
from bpmn_studio.analyst.embedded.tags import CODES, TELLING_CODES
from bpmn_studio.process.compiler import sketch_edits
from bpmn_studio.process.edits import Insert
from bpmn_studio.process.fragments import Step
from tests.analyst.embedded.chats import marked
from training.markup import MarkupError, parse_message

VERBS = ("cut", "fold", "sign", "post", "check", "weigh", "pack")


def random_message(random):
    clauses = []
    while len(clauses) < random.randint(1, 5):
        code = random.choice((*["step"] * 30, *["if", "or", "par"] * 4, *TELLING_CODES * 2, *CODES))
        parts = (
            (0.5, f"[{random.choice(('Ann', 'Bob', 'we', 'she'))}]"),
            (0.75, f"*{random.choice(VERBS)}*"),
            (0.4, random.choice(("<it>", "<the card>"))),
            (0.3, random.choice(("{two days}", "{not wet}", "{wet}"))),
            (0.05, random.choice(("~it~", "~step 2~", "~the last two~"))),
        )
        words = " ".join(part for odds, part in parts if random.random() < odds)
        clause = f"|{'+' * (random.random() < 0.15)}{code} moreover {words}{random.choice(',.')}"
        try:
            parse_message(clause)
        except MarkupError:
            continue
        clauses.append(clause.replace("moreover", "Moreover"))
    return " ".join(clauses)


@pytest.mark.parametrize("seed", range(40))
def test_random_tags(seed):
    random = Random(seed)
    assert marked("| [Ann] *opens* <the card>.", *(random_message(random) for _ in range(5))).artifact.is_valid


@pytest.mark.parametrize("seed", range(10))
def test_branches_carried_over_an_insertion_are_those_read_afresh(seed):
    random = Random(seed)
    artifact = marked("| [Ann] *opens* <the card>.", *(random_message(random) for _ in range(4))).artifact
    earlier = Branches(artifact)
    for step in earlier.steps:
        longer = sketch_edits(artifact, [Insert(blocks=[Step(label="New")], after=step)])
        carried, afresh = Branches(longer, earlier), Branches(longer)
        places = [*afresh.rank, *afresh.flow.edges]
        assert list(map(carried.around, places)) == list(map(afresh.around, places))
        assert sorted(carried.steps) == sorted(afresh.steps)
