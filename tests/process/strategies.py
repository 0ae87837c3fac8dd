"""Random fragments and processes. Hypothesis draws only a seed and a depth: nested strategies are far slower."""

from random import Random

from hypothesis import strategies as st

from bpmn_studio.base.errors import StudioError
from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import build

LABELS = ["Check order", "Pay", "Revisar la documentación del año", "Send the signed contract to the customer", "File"]
ROLES = ["Sales", "Accounting", "Almacén", None]
KINDS = ["user", "user", "user", "service", "script", "send", "receive", "manual"]
CONDITIONS = ["Yes", "No", "Over 500", "Urgent order"]
TAILS = [[]] * 8 + [[f.End(label="Done")]] * 2 + [[f.GoTo(target="a")], [f.GoTo(target="b")]]


def random_fragment(random, depth=2, tail=True):
    """Any list of blocks, including those that the compiler must refuse."""
    blocks = [block for _ in range(random.choice([1, 1, 2, 3])) for block in _blocks(random, depth)]
    return blocks + (random.choice(TAILS) if tail else [])


def _simple(random):
    if random.random() < 0.15:
        return f.Wait(label="Reply arrives", trigger=random.choice(["timer", "message"]))
    return f.Step(
        label=random.choice(LABELS),
        role=random.choice(ROLES),
        kind=random.choice(KINDS),
        key=random.choice([None, "a", "b"]),
        writes=["Invoice"] if random.random() < 0.15 else [],
    )


def _blocks(random, depth):
    def inner(tail=True):
        return random_fragment(random, depth - 1, tail)

    def branches(most):
        conditions = random.sample(CONDITIONS, random.randint(1, most))
        return [
            f.Branch(condition=c, blocks=inner() if random.random() < 0.8 else random.choice(TAILS)) for c in conditions
        ]

    match random.randrange(12) if depth else None:
        case 0 | 1:
            return [f.Choice(label="Approved?", branches=branches(3))]
        case 2:
            return [f.Parallel(branches=[inner(), inner()])]
        case 3:
            return [f.OneOrMore(branches=branches(2))]
        case 4:
            return [f.Repeat(body=inner(False), label="Again?", rework=inner() if random.random() < 0.5 else [])]
        case 5:
            return [random.choice([f.ForEach, f.Phase])(label="Prepare each line", body=inner())]
        case 6 | 7:
            trigger, interrupting = random.choice(["timer", "error"]), random.random() < 0.5
            return [_simple(random), f.OnEvent(trigger=trigger, interrupting=interrupting, blocks=inner())]
    return [_simple(random)]


def random_process(random, depth=2):
    while True:
        try:
            return build(random_fragment(random, depth), "Orders")
        except StudioError:
            continue


def _seeded(make, depth):
    return st.builds(
        lambda seed, levels: make(Random(seed), levels), st.integers(0, 2**32), st.integers(min(1, depth), depth)
    )


def fragments(depth=2):
    return _seeded(random_fragment, depth)


def processes(depth=2):
    return _seeded(random_process, depth)
