"""How large each shape is."""

import math

from bpmn_studio.diagram import text
from bpmn_studio.process.nodes import (
    ActivityNode,
    AnnotationNode,
    AnyGatewayNode,
    BPMNNode,
    DataStoreReferenceNode,
    EventNode,
    GroupNode,
)

EVENT = 36
GATEWAY = 50
TASK_WIDTH, TASK_HEIGHT = 110, 80
# Between an activity's border and its text. The icon and the markers take the top and the bottom.
TASK_SIDE_MARGIN, TASK_END_MARGIN = 8, 17
NOTE_MARGIN = 7
BOUNDARY_PITCH, BOUNDARY_INSET = 50, 22
NAME_BAND = 30
LANE_HEIGHT = 120
BLACK_BOX_HEIGHT = 60
LABEL_GAP = 5
GROUP_MARGIN = 14


def bare_size(node: BPMNNode) -> tuple[int, int]:
    """The size with no text inside."""
    if isinstance(node, ActivityNode | GroupNode):
        return TASK_WIDTH, TASK_HEIGHT
    if isinstance(node, EventNode):
        return EVENT, EVENT
    if isinstance(node, AnyGatewayNode | DataStoreReferenceNode):
        return GATEWAY, GATEWAY
    return (40, 30) if isinstance(node, AnnotationNode) else (36, 50)


def size_of(node: BPMNNode) -> tuple[int, int]:
    """For a sub-process, the size when it is collapsed. Always even, so that centres are whole numbers."""
    if isinstance(node, ActivityNode):
        return _activity_size(node.label)
    width, height = bare_size(node)
    if isinstance(node, AnnotationNode | GroupNode):
        text_width, text_height = text.label_size(node.label, 130)
        return max(width, text_width + 2 * NOTE_MARGIN), max(height, even(text_height + 2 * NOTE_MARGIN))
    return width, height


def _activity_size(label: str) -> tuple[int, int]:
    word = text.longest_word(label)
    width = TASK_WIDTH
    while True:
        room = width - 2 * TASK_SIDE_MARGIN
        height = len(text.wrap(label, room)) * text.LINE_HEIGHT + 2 * TASK_END_MARGIN
        if (height <= max(TASK_HEIGHT, width * 0.7) and (word <= room or width >= 190)) or width >= 350:
            return width, max(TASK_HEIGHT, 10 * math.ceil(height / 10))
        width += 20


def has_outer_label(node: BPMNNode) -> bool:
    return bool(node.label.strip()) and not isinstance(node, ActivityNode | AnnotationNode | GroupNode)


def outer_label_size(node: BPMNNode) -> tuple[int, int]:
    return text.label_size(node.label) if has_outer_label(node) else (0, 0)


def name_length(name: str) -> int:
    """How long a pool or lane must be for its name to fit the band, in two lines at most."""
    name = " ".join(name.split())
    limit = LANE_HEIGHT - 16
    while len(text.wrap(name, limit)) > 2 and limit < 400:
        limit += 20
    return limit + 16


def even(value: float) -> int:
    return 2 * math.ceil(value / 2)
