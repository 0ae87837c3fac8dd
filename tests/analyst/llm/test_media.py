import base64
import re
import wave
from io import BytesIO

import pytest
from PIL import Image

from bpmn_studio.base import limits
from bpmn_studio.base.errors import StudioError
from tests.analyst.llm.server import Says
from tests.analyst.llm.wire_formats import Response

TOLD = "Ventas revisa el pedido."


def photo(size=(40, 20)):
    """As a phone saves it: on its side, with a tag that says so, and with the phone's name."""
    tags, saved = Image.Exif(), BytesIO()
    tags.update({0x0112: 6, 0x0110: "Ana's phone"})
    Image.new("RGB", size, "white").save(saved, "JPEG", exif=tags)
    return saved.getvalue()


def recording():
    saved = BytesIO()
    with wave.open(saved, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(320))
    return saved.getvalue()


def picture_in(request):
    encoded = re.search(rb'[",]([/_]9j[/_][\w+/=-]+)"', request.raw)[1]
    return base64.b64decode(encoded.replace(b"-", b"+").replace(b"_", b"/"))


def test_a_picture_is_sent_upright_and_without_its_tags(provider):
    assert provider.analyst(Says(f" {TOLD}\n")).picture_to_text(photo(), "es") == TOLD
    sent = picture_in(provider.received[0])
    assert Image.open(BytesIO(sent)).size == (20, 40) and b"phone" not in sent
    assert provider.structures == ["text"] and b"Spanish" in provider.received[0].raw


def test_a_large_picture_is_made_smaller(openai):
    openai.analyst(Says(TOLD)).picture_to_text(photo((4_000, 100)), "en")
    assert Image.open(BytesIO(picture_in(openai.received[0]))).size == (50, 2_000)


def test_dictation_works_where_the_table_says_so(provider):
    is_gemini = provider.format.provider == "gemini"
    analyst = provider.analyst(Says(TOLD) if is_gemini else Response(200, {"text": TOLD}))
    if analyst.hears_speech:
        assert analyst.speech_to_text(recording(), "es") == TOLD
        assert b"audio/wav" in provider.received[0].raw
        assert is_gemini or recording() in provider.received[0].raw
    else:
        with pytest.raises(StudioError, match="not_supported"):
            analyst.speech_to_text(recording(), "es")
        assert not provider.received


def test_a_server_that_takes_no_pictures_or_speech_is_said_not_to(openai):
    with pytest.raises(StudioError, match="no_picture"):
        openai.analyst(openai.format.error(500, "image input is not supported")).picture_to_text(photo(), "en")
    with pytest.raises(StudioError, match="no_speech"):
        openai.analyst(Response(404, "Not found")).speech_to_text(recording(), "en")


def test_a_picture_of_no_process_gives_no_text(openai):
    with pytest.raises(StudioError, match="nothing_in_picture"):
        openai.analyst(Says("NOTHING.")).picture_to_text(photo(), "en")


@pytest.mark.parametrize("method", ["picture_to_text", "speech_to_text"])
def test_bad_files_are_refused_before_anything_is_sent(openai, method, monkeypatch):
    convert = getattr(openai.analyst(Says(TOLD)), method)
    for data in (b"", b"%PDF-1.7", photo()[:200]):
        with pytest.raises(StudioError, match="unknown_format"):
            convert(data, "en")
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    with pytest.raises(StudioError, match="limit_exceeded"):
        convert(photo(), "en")
    assert not openai.received
