"""How far a diagram reaches."""

from bpmn_studio.diagram.canvas import Canvas
from bpmn_studio.process.positions import Box, Diagram


def extent(diagram: Diagram) -> Box:
    """The box round every shape, route and placed label."""
    return Canvas.of(diagram).extent().box()
