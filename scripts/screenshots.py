"""Makes the pictures in docs/images by using the app, with the embedded analyst. The texts are model-written."""

import sys
import tempfile
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from bpmn_studio.base.language import Language
from bpmn_studio.locales.catalogue import say
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.studio import Studio

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
SHELF: dict[str, Language] = {"onboarding": "en", "appointment": "en", "checkout": "es"}
STORY = (
    "The process starts when an invoice arrives. The clerk registers the invoice.",
    "If the amount is over 5,000 euros, the director authorises the expense. Otherwise, the manager approves the "
    "invoice.",
    "In both cases, Treasury pays the invoice. That is the end.",
)
NOTES = """Clerk: Check invoice
Is it correct?
  No: Return invoice → end
  Yes: at the same time
    Manager: Approve invoice    after 3 days: Clerk: Send reminder
    Accounting: Book invoice
Treasury: Pay invoice"""
ASIDE = "This has always been slow, especially in December."


def save(tab: Any, name: str) -> None:
    tab.settle().page.mouse.move(0, 0)
    picture = Image.open(BytesIO(tab.page.screenshot(animations="disabled", caret="hide"))).convert("RGB")
    picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


def fill_library(studio: Studio) -> str:
    """Returns a Spanish interview."""
    for example, language in SHELF.items():
        interview = studio.create(language, ProcessArtifact(process_name=say(f"ui.example.{example}.title", language)))
        studio.say(interview, say(f"ui.example.{example}.text", language))
        if example == "onboarding":
            studio.choose(interview, 0)
            studio.approve(interview, "Process owner")
    return interview


def tour(tab: Any, studio: Studio) -> None:
    save(tab.open(), "start.png")
    tab.open(studio.create("en", ProcessArtifact(process_name="Invoice approval")))
    for message in STORY:
        tab.say(message)
    if tab.button("That is the end").count():
        tab.press("That is the end")
    save(tab, "studio.png")
    tab.select("Register invoice")
    save(tab, "editing.png")
    tab.press("Insert after").fill_in(label="Match with the order")
    save(tab.go("History"), "history.png")
    save(tab.go("Library"), "library.png")


def show_source(tab: Any) -> None:
    tab.open().say(" ".join([*STORY[:2], ASIDE])).press("Source")
    tab.find(".source-text .is-step").nth(1).click()
    save(tab, "source.png")


def show_outline(tab: Any) -> None:
    tab.open().press("Type or paste a list of steps")
    import_module("tests.ui.typist").Typist(tab).type("<ArrowUp>Invoice arrives\n").paste(NOTES).save().go_to("Book")
    tab.shape("Pay invoice")
    save(tab, "outline.png")


def main() -> None:
    # The browser tests' driver, which has no type annotations.
    sys.path.insert(0, str(ROOT))
    driver = import_module("tests.ui.driver")
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serving(Path(folder)) as (url, studio),
        driver.chromium() as browser,
    ):
        spanish = fill_library(studio)
        tour(driver.Tab(driver.profile(browser, device_scale_factor=1.5), url), studio)
        show_source(driver.Tab(driver.profile(browser, device_scale_factor=1.5), url))
        show_outline(driver.Tab(driver.profile(browser, device_scale_factor=1.5), url))
        tab = driver.Tab(driver.profile(browser, device_scale_factor=1.5, locale="es-ES", color_scheme="dark"), url)
        save(tab.open(spanish).press("Aprobar"), "review.png")


if __name__ == "__main__":
    main()
