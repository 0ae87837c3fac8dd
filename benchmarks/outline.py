"""In Chromium: a keystroke in the outline beside one in a bare field, and Enter beside a bare Streamlit rerun.

python -m benchmarks.outline

Subject and baseline take turns, so that other work on the machine slows both.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from benchmarks.browser import WINDOW, bare_chat_laps, lap
from benchmarks.layout_samples import Sampler
from benchmarks.reading.speed import STEPS
from bpmn_studio.process.artifact import ProcessArtifact
from bpmn_studio.process.compiler import build
from bpmn_studio.process.flow import step_numbers
from bpmn_studio.process.fragments import Step
from bpmn_studio.studio import Studio
from tests.ui.driver import Tab, chromium, profile, serving
from tests.ui.typist import Typist

CURRENT_LINE = ".outline textarea:focus"
WORDS = "Check the parcel again"
KEY_GAP_MS = 90
# Both pages go on scrolling after a lap, which would slow the other's.
REST_MS = 1200
# For each key: the page's own work, with style and layout, and the time until the frame that shows it has been drawn.
KEY_WATCH = """() => {
    window.keys = [];
    addEventListener("keydown", ({timeStamp, key}) => {
        const times = {key, start: performance.now()};
        const worked = () => times.work ??= (document.body.offsetHeight, performance.now() - times.start);
        addEventListener("input", worked, {once: true});
        setTimeout(() => key === "Enter" && worked());
        requestAnimationFrame(() => {
            if (key === "Enter") worked();
            setTimeout(() => keys.push({...times, shown: performance.now() - timeStamp}));
        });
    }, {capture: true});
}"""


def spread(times: list[float]) -> str:
    return f"{median(times):6.1f} ms, 95th percentile {quantiles(times, n=20)[-1]:6.1f}"


def process_of(steps: int) -> ProcessArtifact:
    """The smallest sample, with decisions, loops and phases, that has at least that many."""
    samples = (Sampler(1).process(size) for size in range(steps, 4 * steps, 20))
    return next(sample for sample in samples if len(step_numbers(sample)) >= steps)


def processor_time_a_key(tab: Tab) -> float:
    """Types a line. All that the page's thread does meanwhile counts, and waiting for a busy machine does not."""
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    tab.page.keyboard.type(f"{WORDS}\n", delay=KEY_GAP_MS)
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    session.detach()
    return 1000 * float(metrics["TaskDuration"]) / (len(WORDS) + 1)


def keystrokes(tab: Tab, bare: Tab, studio: Studio) -> None:
    process = process_of(300)
    typist = Typist(tab).open(studio.create("en", process))
    tab.find(".line.is-step .growing").nth(150).click()
    typist.type("<End>\n")
    bare.page.set_content("<textarea autofocus></textarea>")
    for each in (tab, bare):
        each.page.evaluate(KEY_WATCH)
    busy: dict[Tab, list[float]] = {tab: [], bare: []}
    for _ in range(WINDOW // 2):
        for each in (tab, bare):
            busy[each].append(processor_time_a_key(each))
            tab.page.wait_for_timeout(REST_MS)
            tab.settle()
    print(f"A keystroke, on {len(step_numbers(process))} steps in {len(typist.rows())} lines (aim: within 16.7 ms)")
    ours, theirs = (each.page.evaluate("keys") for each in (tab, bare))
    letters, enters = ([x for x in ours if (x["key"] == "Enter") == is_enter] for is_enter in (False, True))
    for name, keys in (("a letter", letters), ("Enter", enters), ("a bare field", theirs)):
        work, shown = ([key[measure] for key in keys if measure in key] for measure in ("work", "shown"))
        print(f"  {name:13} work {spread(work)}; key to drawn frame {spread(shown)}")
    print(f"  processor time of the page's thread   {median(busy[tab]):6.1f} ms a key; bare {median(busy[bare]):.1f}")


def enter(tab: Tab, studio: Studio, bare_laps: Iterator[float]) -> None:
    process = build([Step(label=f"{verb.title()} {thing}", role=role.title()) for role, verb, thing in STEPS[:30]])
    typist = Typist(tab).open(studio.create("en", process)).type("\n")
    ours, theirs = [], []
    for _ in range(WINDOW * 2):
        theirs.append(next(bare_laps))
        tab.page.wait_for_timeout(REST_MS)
        ours.append(lap(tab, CURRENT_LINE, "Collect box", [".sheet", "Collect box", True]))
        typist.type("\b<Control+a>\b\b\n")
        tab.page.wait_for_function("!document.querySelector('.sheet').textContent.includes('Collect box')")
        tab.page.wait_for_timeout(REST_MS)
    ours, theirs = ours[WINDOW // 2 :], theirs[WINDOW // 2 :]
    print(f"Enter to the updated diagram, 30 steps  {spread(ours)}")
    print(f"  a bare Streamlit chat's round trip    {spread(theirs)}")
    print(f"  ratio of the medians                  {median(ours) / median(theirs):6.2f} (aim: at most 1.5)")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser, serving(Path(name)) as (url, studio):
        # Each in a window of its own: a tab that is behind another is drawn less often.
        ours, theirs = (profile(browser, reduced_motion="no-preference") for _ in range(2))
        tab = Tab(ours, url)
        with bare_chat_laps(theirs, Path(name)) as bare_laps:
            enter(tab, studio, bare_laps)
        keystrokes(tab, Tab(theirs, url), studio)


if __name__ == "__main__":
    main()
