"""Hypothesis strategies for fragments."""

from hypothesis import assume
from hypothesis import strategies as st

from bpmn_studio.base.errors import StudioError
from bpmn_studio.process import fragments as f
from bpmn_studio.process.compiler import build

KEYS = st.sampled_from(["a", "b", "c"])
LABELS = st.sampled_from(
    ["Check order", "Pay", "Revisar la documentación del año", "Send the signed contract to the customer", "File"]
)
ROLES = st.sampled_from(["Sales", "Accounting", "Almacén", None])
CONDITIONS = st.sampled_from(["Yes", "No", "Over 500", "Urgent order"])

steps = st.builds(
    f.Step,
    label=LABELS,
    role=ROLES,
    kind=st.sampled_from(["user", "user", "user", "service", "script", "send", "receive", "manual"]),
    key=st.none() | KEYS,
    writes=st.sampled_from([[], [], [], [], ["Invoice"]]),
)
waits = st.builds(f.Wait, label=st.just("Reply arrives"), trigger=st.sampled_from(["timer", "message"]))
tails = st.sampled_from([[], [], [], [], [f.End(label="Done")], [f.GoTo(target="a")], [f.GoTo(target="b")]])


@st.composite
def fragments(draw, depth=2, tail=True):
    """Any list of blocks, including those that the compiler must refuse."""
    blocks = []
    for _ in range(draw(st.integers(1, 3))):
        blocks += draw(_blocks(depth))
    return blocks + (draw(tails) if tail else [])


def _blocks(depth):
    if depth == 0:
        return st.tuples(st.one_of(steps, steps, steps, waits)).map(list)
    inner, open_inner = fragments(depth - 1), fragments(depth - 1, tail=False)
    branches = st.lists(st.builds(f.Branch, condition=CONDITIONS, blocks=inner | tails), min_size=1, max_size=3)
    handlers = st.builds(
        f.OnEvent, trigger=st.sampled_from(["timer", "error"]), interrupting=st.booleans(), blocks=inner
    )
    compound = st.one_of(
        st.builds(f.Choice, label=st.just("Approved?"), branches=branches),
        st.builds(f.Parallel, branches=st.lists(inner, min_size=2, max_size=2)),
        st.builds(f.OneOrMore, branches=branches.map(lambda found: found[:2])),
        st.builds(f.Repeat, body=open_inner, label=st.just("Again?"), rework=st.just([]) | inner),
        st.builds(f.ForEach, label=st.just("For each line"), body=open_inner),
        st.builds(f.Phase, label=st.just("Prepare"), body=inner),
    )
    return st.one_of(st.tuples(steps), st.tuples(compound), st.tuples(steps | waits, handlers)).map(list)


@st.composite
def processes(draw, depth=2):
    """Compiled processes."""
    try:
        return build(draw(fragments(depth)), "Orders")
    except StudioError:
        assume(False)
