"""The PET data set (Bellan et al.): spans that experts labelled, learnt by a head of their own."""

import json
from dataclasses import dataclass
from pathlib import Path

_KINDS = (
    *("Actor", "Activity", "Activity Data", "Further Specification"),
    *("XOR Gateway", "AND Gateway", "Condition Specification"),
)
PET_TAGS = ("O", *(f"{edge}-{kind}" for kind in _KINDS for edge in "BI"))


@dataclass(frozen=True)
class PetSentence:
    words: list[str]
    tags: list[str]


def read_pet(folder: Path) -> dict[str, list[PetSentence]]:
    """Each document's sentences, in order."""
    lines = (folder / "PETv1.1-entities.jsonl").read_text("utf-8").splitlines()
    documents: dict[str, list[PetSentence]] = {}
    for row in sorted(map(json.loads, lines), key=lambda row: (row["document name"], row["sentence-ID"])):
        documents.setdefault(row["document name"], []).append(PetSentence(row["tokens"], row["ner-tags"]))
    return documents
