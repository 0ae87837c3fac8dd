"""In Chromium: Enter to the updated diagram beside a bare Streamlit chat, a long interview, and panning.

python -m benchmarks.browser [TURNS]
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import BrowserContext

from benchmarks.layout_samples import Sampler
from benchmarks.postgres_server import free_port
from benchmarks.reading.speed import STEPS
from bpmn_studio.process.compiler import build
from bpmn_studio.process.fragments import Step
from bpmn_studio.studio import Studio
from tests.team.servers import STREAMLIT, running
from tests.ui.driver import Tab, chromium, profile, serving

WINDOW = 10
MESSAGES = ("Then the courier collects the box.", "Remove the step about collecting the box.")
BARE_CHAT = """
import streamlit as st

said = st.session_state.setdefault("said", [])
if text := st.chat_input():
    said += [("user", text), ("assistant", f"Reply {len(said) // 2}.")]
for speaker, text in said:
    st.chat_message(speaker).write(text)
"""
# From the key going down to the end of the first frame in which the page shows (or no longer shows) some words.
STOPWATCH = """([selector, words, isWanted]) => {
    window.lap = new Promise((done) => addEventListener("keydown", ({timeStamp}) => {
        const watcher = new MutationObserver(() => {
            if (document.querySelector(selector).textContent.includes(words) !== isWanted) return;
            watcher.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
        });
        watcher.observe(document.body, {childList: true, subtree: true, characterData: true});
        setTimeout(() => done(null), 60000);
    }, {once: true, capture: true}));
}"""
FRAMES = """async (step) => {
    const [view, sheet, times] = [document.querySelector(".viewport"), document.querySelector(".sheet"), []];
    const from = sheet.getBoundingClientRect().x;
    for (let frame = 0; frame < 180; frame++) {
        if (step) view.dispatchEvent(new WheelEvent("wheel", {deltaX: step, cancelable: true}));
        times.push(await new Promise(requestAnimationFrame));
    }
    return [from - sheet.getBoundingClientRect().x, times.slice(1).map((time, i) => time - times[i])];
}"""


def lap(tab: Tab, box: str, text: str, sign: list[object]) -> float:
    tab.find(box).fill(text)
    tab.page.evaluate(STOPWATCH, sign)
    tab.page.keyboard.press("Enter")
    milliseconds = tab.page.evaluate("window.lap")
    if milliseconds is None:
        raise SystemExit(f"The page never showed the effect of: {text}")
    return float(milliseconds)


@contextmanager
def bare_chat_laps(context: BrowserContext, folder: Path) -> Iterator[Iterator[float]]:
    """Each lap is run when it is asked for."""
    script, port = folder / "bare_chat.py", free_port()
    script.write_text(BARE_CHAT, "utf-8")
    options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    # The studio's own tuning, so that the comparison is fair.
    options += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none", "--runner.postScriptGC=false"]
    with running([sys.executable, "-c", STREAMLIT, "run", str(script), *options], port, folder):
        tab = Tab(context, f"http://127.0.0.1:{port}")
        tab.page.goto(tab.url)
        yield (lap(tab, "textarea", MESSAGES[i % 2], ["#root", f"Reply {i}.", True]) for i in count())
        tab.page.close()


def bare_chat(context: BrowserContext, folder: Path) -> float:
    with bare_chat_laps(context, folder) as laps:
        return median([*islice(laps, WINDOW * 3 // 2)][-WINDOW:])


def interview(tab: Tab, studio: Studio, folder: Path, turns: int, bare: float) -> None:
    process = build([Step(label=f"{verb.title()} {thing}", role=role.title()) for role, verb, thing in STEPS[:30]])
    tab.open(studio.create("en", process))
    laps = [lap(tab, "#message", MESSAGES[i % 2], [".sheet", "Collect box", i % 2 == 0]) for i in range(turns + 5)]
    lines = [line for log in folder.glob("*.log") for line in log.read_text("utf-8").splitlines()]
    inside = [1000 * json.loads(line)["seconds"] for line in lines if '"turn_finished"' in line]
    early, late, turn = median(laps[5 : 5 + WINDOW]), median(laps[-WINDOW:]), median(inside[5 : 5 + WINDOW])
    print(f"Enter to the updated diagram, 30 steps  {early:6.0f} ms  (aim: under 1,000)")
    print(f"  the turn itself                       {turn:6.0f} ms")
    print(f"  a bare Streamlit chat's round trip    {bare:6.0f} ms  (aim: 2 x this + turn = {2 * bare + turn:.0f})")
    print(f"  around turn {turns:<4}                      {late:6.0f} ms  ({late / early:.2f} x turn 10; aim: 1.5)")
    print(f"  the first message after the start     {laps[0]:6.0f} ms")


def panning(tab: Tab, studio: Studio) -> None:
    process = Sampler(1).process(300)
    tab.open(studio.create("en", process))
    for name, step in (("standing still", 0), ("panning", 20)):
        moved, frames = tab.page.evaluate(FRAMES, step)
        print(
            f"{len(process.nodes)} nodes, {name} ({moved:.0f} px): a frame takes {median(frames):.1f} ms, "
            f"95th percentile {quantiles(frames, n=20)[-1]:.1f} ms, worst {max(frames):.0f} ms"
        )


def main(turns: int) -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        context, folder = profile(browser, reduced_motion="no-preference"), Path(name)
        bare = bare_chat(context, folder)
        with serving(folder) as (url, studio):
            tab = Tab(context, url)
            interview(tab, studio, folder, turns, bare)
            panning(tab, studio)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
