"""Rows that are no steps: the headings of sections, and totals."""

import re

from bpmn_studio.base.text import one_line
from bpmn_studio.language.glossary import meaning_of
from bpmn_studio.language.vocabulary import opens_with, without

Cells = dict[str, str]
_LONGEST_HEADING = 80


def is_total(cells: Cells, *, is_numbered: bool) -> bool:
    """ "Total the invoices" is a step, and has a number or someone to do it."""
    first = next(iter(cells.values()), "")
    if not opens_with(first, "drawn.total") and not opens_with(cells.get("label"), "drawn.total"):
        return False
    if has_number(cells) or any(map(str.isalpha, cells.get("who", "") if "label" in cells else "")):
        return False
    return is_numbered or len(without(re.sub(r"\d", "", cells.get("label", first)), "drawn.total").split()) < 2


def has_number(cells: Cells) -> bool:
    number = cells.get("number", "")
    return any(map(str.isdigit, number)) and len(number) < 16 and not opens_with(number, "drawn.phase")


def headings_among(contents: list[Cells], *, is_numbered: bool) -> dict[int, str]:
    """By index. A heading is alone in its row, among rows that say more."""
    alone = {at: text for at, cells in enumerate(contents) if (text := _only_text(cells))}
    others = [cells for at, cells in enumerate(contents) if at not in alone and cells.keys() & {"number", "who"}]
    are_shouted = all(cells.get("label", "").isupper() for cells in others)
    found = {}
    for at, text in alone.items():
        own, following = contents[at], contents[at + 1] if at + 1 < len(contents) else None
        if following is None or len(text) > _LONGEST_HEADING or _is_part_of_the_flow(text):
            continue
        stands_out = (text.isupper() and not are_shouted) or text.endswith(":")
        if has_number(own):
            is_heading = following.get("number", "").startswith(own["number"].removesuffix(".0").rstrip(".") + ".")
            is_heading = is_heading or (opens_with(text, "drawn.phase") and stands_out)
        else:
            # A numbered table that opens with a bare row is divided by such rows.
            is_divided = is_numbered and 0 in alone and len(alone) > 1 and not has_number(contents[0])
            is_heading = _names_a_phase(text) or (bool(others) and (stands_out or is_divided))
        if is_heading:
            found[at] = text.rstrip(": ")
    return found


def _only_text(cells: Cells) -> str:
    aside = ("number",) if has_number(cells) else ("notes",)
    texts = {one_line(text) for column, text in cells.items() if column not in aside}
    return texts.pop() if len(texts) == 1 and cells.keys() & {"number", "label"} else ""


def _is_part_of_the_flow(text: str) -> bool:
    return text.endswith("?") or meaning_of(text, "kind") in ("start", "end")


def _names_a_phase(text: str) -> bool:
    """Such as "Phase 2" or "Stage: intake", but not "Stage the goods"."""
    return opens_with(text, "drawn.phase") and bool(re.match(r"\w+(?: ?[:.–-]| (?:\d+|[IVX]+|[A-Z])\b)", text))
