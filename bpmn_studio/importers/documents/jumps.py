"""A numbered procedure whose steps jump to each other. The analyst is given only the work, and code lays the jumps."""

import re
from dataclasses import replace
from itertools import chain, pairwise

from bpmn_studio.base.text import capitalised
from bpmn_studio.importers.blocks import Block, Paragraph, is_closed
from bpmn_studio.importers.documents.cutting import as_paragraphs
from bpmn_studio.importers.results import Item
from bpmn_studio.language.directions import JUMP, ONWARDS, Case, Directions, directions_in
from bpmn_studio.language.lexicon import any_of
from bpmn_studio.language.roles import column_role
from bpmn_studio.language.vocabulary import content_words, is_negated

NUMBERED = re.compile(rf"(?:{any_of('step', 'activity')} (\d{{1,3}}) ?[.:)–-]|\(?(\d{{1,3}})(?:\.-|[.)])) ", re.I)
_EXTENSION = re.compile(r"\d{1,3}\.?[a-z\d]{1,3}[.)]")
_MOST_ITEMS = 200


def without_jumps(blocks: list[Block]) -> tuple[list[Block], list[Item]]:
    """The work alone, and what leads where. Both are empty unless it is one plain list that jumps within itself."""
    groups = _by_item(blocks)
    numbers = [int(number) for number, _ in groups if number]
    if not 1 < len(numbers) <= _MOST_ITEMS or any(a >= b for a, b in pairwise(numbers)):
        return [], []
    jumps = [(number, jump["number"]) for number, group in groups for p in group for jump in JUMP.finditer(p.text)]
    if not jumps or not all(number and target in map(str, numbers) for number, target in jumps):
        return [], []
    kept: list[Block] = []
    items: list[Item] = []
    for number, group in groups:
        text = "\n".join(paragraph.text for paragraph in group)
        doer = text[text.rindex(" (") :] if column_role(text) and " (" in text else ""
        told = directions_in(NUMBERED.sub("", text.removesuffix(doer), count=1)) if number else Directions()
        if items and told.cases and not told.told and _is_what_is_left(told.cases, items[-1].directions):
            told = Directions([told.cases[0].work] if told.cases[0].work else [], goes=told.cases[0].goes)
        elif not told.jumps:
            kept += [
                replace(paragraph, text=NUMBERED.sub(f"{number}. ", paragraph.text, count=1)) for paragraph in group
            ]
            items.append(Item(number, text, Directions(), text))
            continue
        work = [_as_sentence(each) for each in (*told.told, *(case.work for case in told.cases)) if each]
        said = " ".join(work).removesuffix(".") + doer if doer else " ".join(work)
        kept += [Paragraph(f"{number}. {said}", group[0].place)] if work else []
        items.append(Item(number, " ".join(told.told), told, text))
    return kept, items


def _by_item(blocks: list[Block]) -> list[tuple[str, list[Paragraph]]]:
    """Bullets and indented lines belong to the item above them. A list with extensions is not plain."""
    groups: list[tuple[str, list[Paragraph]]] = []
    for block in chain.from_iterable(map(as_paragraphs, blocks)):
        if _EXTENSION.match(block.text):
            return []
        if (found := NUMBERED.match(block.text)) and not block.depth:
            groups.append((str(int(found[1] or found[2])), [block]))
        elif groups and groups[-1][0] and block.level is None and (block.depth or _goes_with_the_item(block.text)):
            groups[-1][1].append(block)
        else:
            groups.append(("", [block]))
    return groups


def _goes_with_the_item(text: str) -> bool:
    return text.startswith("- ") or directions_in(text).jumps


def _is_what_is_left(cases: list[Case], above: Directions) -> bool:
    """After "If it is signed, go to step 5", a step under "Otherwise" or "If it is not signed" just follows."""
    if len(cases) != 1 or len(above.cases) != 1 or above.cases[0].goes in ("", ONWARDS):
        return False
    ours, theirs = cases[0].condition, above.cases[0].condition
    if not ours:
        return cases[0].answer != above.cases[0].answer
    return is_negated(ours) != is_negated(theirs) and content_words(ours)[-1:] == content_words(theirs)[-1:]


def _as_sentence(text: str) -> str:
    return capitalised(text) + ("" if is_closed(text) else ".")
