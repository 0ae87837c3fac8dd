"""The embedded analyst."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from bpmn_studio.analyst.embedded.shape import shape
from bpmn_studio.analyst.embedded.units import Scene
from bpmn_studio.analyst.protocol import Reading, Request
from bpmn_studio.base.language import Language
from bpmn_studio.base.text import storable
from bpmn_studio.importers.pasting import procedure_in
from bpmn_studio.language.detection import language_of
from bpmn_studio.language.messages import command_in
from bpmn_studio.process.fragments import Step

if TYPE_CHECKING:
    from bpmn_studio.analyst.embedded.tagging.scores import Model

# A longer message reads the same whatever was asked: people go on talking past a question.
_LONGEST_ANSWER = {"else": 45, "who": 12}
_SHORT_ANSWER = 7
_LOADING = threading.Lock()
_LOADED: dict[Path | None, "Model"] = {}


def shared_model(folder: Path | None = None) -> "Model":
    """The model is loaded once for the whole process, and not before it is needed."""
    with _LOADING:
        if folder not in _LOADED:
            from bpmn_studio.analyst.embedded.tagging.encoder import MODEL_FOLDER
            from bpmn_studio.analyst.embedded.tagging.tagger import Tagger

            _LOADED[folder] = Tagger(folder or MODEL_FOLDER)
        return _LOADED[folder]


class EmbeddedAnalyst:
    """Reads with no key and no network. It keeps no state, so one instance serves any number of threads."""

    name = "embedded"
    destination = None
    can_repair = False

    def __init__(self, model_folder: Path | None = None) -> None:
        self._folder = model_folder

    def read(self, request: Request) -> Reading:
        return read_with(shared_model(self._folder), request)


def read_with(model: "Model", request: Request) -> Reading:
    from bpmn_studio.analyst.embedded.deciding import weighing
    from bpmn_studio.analyst.embedded.deciding.answers import kind_of
    from bpmn_studio.analyst.embedded.deciding.dialogue import Dialogue
    from bpmn_studio.analyst.embedded.parsing.board import board_of

    said = storable(request.text)
    text = shape(said if request.is_document else procedure_in(said))
    text = text if text.words else shape(said.strip(" .)"))
    if command := None if request.is_document else command_in(said):
        return Reading.model_validate({"intent": command, "memory": request.memory})
    if not any(character.isalnum() for word in text.words for character in word.text):
        return Reading(intent="describe" if request.is_document else "unclear", memory=request.memory)
    if (language := language_of(text.source, request.language)) is None:
        return Reading(intent="other_language", memory=request.memory)
    board, asked = board_of(request.artifact), "" if request.is_document else kind_of(request.question)
    if len(text.words) > _LONGEST_ANSWER.get(asked, _SHORT_ANSWER):
        asked = ""
    about = request.question.about if request.question and asked else []
    subject = next((board.units[key] for key in about if key in board.units), None)
    scene = Scene(text, [], board.elements if board.has_steps else [], asked, subject, board.is_telling)
    return Dialogue(request, board, model.score(scene, request.should_stop), model, language).reading(weighing.MARGIN)


def step_from(said: str, language: Language) -> Step:
    """The step that these words are, for someone who has said that they are one."""
    from bpmn_studio.analyst.embedded.building.naming import Names
    from bpmn_studio.analyst.embedded.memory import Memory

    model, text = shared_model(), shape(" ".join(storable(said).split()))
    if not text.words:
        return Step(label=said, quote=said)
    scores = model.score(Scene(text, [], []), lambda: False)
    likeliest = max(range(len(scores.scene.clauses)), key=lambda unit: scores.action(scores.scene.clause(unit))[1])
    return Names(scores, Memory(), language).step(likeliest).model_copy(update={"quote": said, "key": None})
