"""The one door for files: tells what a file is, by its content and its name, and reads it."""

from bpmn_studio.base.language import Language
from bpmn_studio.formats.artifact_json import read_json
from bpmn_studio.formats.bpmn.decoding import decode
from bpmn_studio.formats.bpmn.reader import read_bpmn
from bpmn_studio.formats.sources.results import Document, Model, Part
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.parts import FrontMatter

__all__ = ["ACCEPTED_EXTENSIONS", "Document", "Model", "Part", "read_source"]

ACCEPTED_EXTENSIONS = ("bpmn", "bpmn2", "xml", "json", "txt", "md")


def read_source(name: str, data: bytes, language: Language) -> Document | Model:
    text = decode(data, name).text
    if text.startswith("<"):
        artifact, oddities = read_bpmn(data, name)
        return Model(artifact, [oddity.describe(language) for oddity in oddities])
    if text.startswith("{"):
        return Model(read_json(data, name))
    paragraphs = enumerate(filter(str.strip, text.replace("\r\n", "\n").split("\n\n")), 1)
    parts = [Part(" ".join(p.split()), say("sources.place.paragraph", language, first=n)) for n, p in paragraphs]
    return Document("", FrontMatter(), parts, parts)
