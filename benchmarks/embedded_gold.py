"""An analyst that is handed the right tags, to tell errors of assembly from errors of tagging."""

from bpmn_studio.analyst.embedded.analyst import shared_tagger
from bpmn_studio.analyst.embedded.dialogue import interpret
from bpmn_studio.analyst.embedded.mentions import Likeness
from bpmn_studio.analyst.protocol import Reading, Request
from training.markup import parse_message
from training.scoring import canonical


class MarkedAnalyst:
    """Reads messages that are written in the corpus markup."""

    name = "marked"
    destination = None
    can_repair = False

    def __init__(self, likeness: Likeness | None = None) -> None:
        self._likeness = likeness or shared_tagger().likeness

    def read(self, request: Request) -> Reading:
        sentences = [canonical(sentence) for sentence in parse_message(request.text).sentences]
        return interpret(request, sentences, self._likeness, request.language)
