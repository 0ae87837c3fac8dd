"""From bytes to the text of a plain file, however it was saved."""

import re

from bpmn_studio.base.errors import ErrorCode
from bpmn_studio.formats.bpmn.decoding import decode
from bpmn_studio.formats.sources.refusals import refused

# What Windows, and Excel's "Macintosh" and "MS-DOS" csv, write.
_LEGACY_ENCODINGS = ("cp1252", "mac_roman", "cp850")
_LIKELY = re.compile(
    "(?<=[A-Za-z])[áéíóúñü]|(?<=[a-z])’(?=s\\b|t\\b)|(?<![^\\W\\d])[¿¡“«ÁÉÍÓÚ](?=\\w)|(?<=[A-Z])[ÁÉÍÓÚÑ]"
)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_SAMPLE = 100_000


def text_of(data: bytes, name: str) -> str:
    text, guessed = decode(data, name)
    if guessed == "Windows-1252":
        encoding = max(_LEGACY_ENCODINGS, key=lambda e: len(_LIKELY.findall(data[:_SAMPLE].decode(e, "replace"))))
        text = data.decode(encoding, "replace").strip(" \t\r\n\x00\x1a")
    sample = text[:_SAMPLE]
    if len(_NOT_TEXT.findall(sample)) > max(2, len(sample) // 25):
        raise refused(ErrorCode.FILE_FOREIGN, "binary", name)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
