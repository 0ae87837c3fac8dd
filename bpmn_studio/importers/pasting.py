"""Text that is pasted into the chat reads as the same text in a file would."""

import re

from bpmn_studio.importers.blocks import Table
from bpmn_studio.importers.documents.cutting import as_markdown
from bpmn_studio.importers.documents.dialogue import as_statements
from bpmn_studio.importers.documents.jumps import without_jumps
from bpmn_studio.importers.documents.outline import outline_of
from bpmn_studio.importers.documents.plain import read_plain
from bpmn_studio.importers.documents.transcripts import as_turns
from bpmn_studio.importers.tables.reader import step_table_among

_FEW_BLOCKS = 3
_INLINE_ITEM = re.compile(r"(?:^| )\(?(\d{1,2})[.)] (?=[^\W\d])")


def procedure_in(markdown: str) -> str:
    """A long paste loses its cover and front matter, and a conversation its talk of the meeting."""
    blocks = as_statements(as_turns(read_plain(_with_items_apart(markdown), is_markdown=True)))
    return as_markdown((len(blocks) > _FEW_BLOCKS and outline_of(blocks).procedure) or blocks)


def _with_items_apart(text: str) -> str:
    """A list typed in one line, as "Steps: 1) wash 2) dry 3) fold", gets a line for each item."""
    numbers = [int(number) for number in _INLINE_ITEM.findall(text)]
    is_list = "\n" not in text and len(numbers) > 2 and numbers == [*range(1, len(numbers) + 1)]
    return _INLINE_ITEM.sub(r"\n\1. ", text).strip() if is_list else text


def holds_step_table(markdown: str) -> bool:
    return "|" in markdown and bool(
        step_table_among([b for b in read_plain(markdown, is_markdown=True) if isinstance(b, Table)])
    )


def holds_jumps(markdown: str) -> bool:
    """Whether it is a numbered list whose jumps code can lay."""
    return markdown.count("\n") > 1 and bool(without_jumps(read_plain(markdown, is_markdown=True))[1])
