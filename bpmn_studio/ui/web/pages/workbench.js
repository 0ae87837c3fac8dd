// The interview page: the chat, and beside it the process.

import { bearings, drawCanvas, showDiagram, viewport } from "../canvas/canvas.js";
import { chat } from "../chat/chat.js";
import { takeFiles } from "../chat/composer.js";
import { button, iconButton, select } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { draft } from "../outline/draft.js";
import { icon } from "../shared/icons.js";
import { inspector } from "../inspector/inspector.js";
import { isOutlining, outlinePane, startOutlining } from "../outline/pane.js";
import { previewLayer } from "../canvas/preview.js";
import { reviewBar, reviewPanel } from "../inspector/review.js";
import { followWalkThrough, playScenario, scenarioBar } from "../canvas/scenarios.js";
import { sourcePane, sourceSwitch } from "../source/pane.js";
import { may, set, state } from "../shared/state.js";
import { graphTab, xmlTab } from "../canvas/tabs.js";
import { act } from "../shared/turns.js";
import { comingSoon, welcome } from "../canvas/welcome.js";
import { t } from "../shared/words.js";

const TABS = { diagram: diagramTab, graph: graphTab, steps: diagramTab, xml: xmlTab };
let isDropping = false;
let isFull = false;

document.addEventListener("fullscreenchange", () => {
  isFull = Boolean(document.fullscreenElement);
  set();
});

export function workbench() {
  const hover = (isOver) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop" && may("edit")) takeFiles([...event.dataTransfer.files]);
    if (event.type === "dragleave" && event.currentTarget.contains(event.relatedTarget)) return;
    if (isDropping !== isOver) set();
    isDropping = isOver;
  };
  return h(
    "div.workbench",
    { class: isFull && "full", ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) },
    chat(),
    h("section.process", { "aria-label": t("diagram.process") }, body()),
    isDropping && may("edit") && h("div.dropping", icon("upload"), t("start.drop_now")),
  );
}

function body() {
  const outline = isOutlining() && outlinePane();
  if (state.process?.svg) return process(outline);
  if (!outline) return [welcome(), previewLayer()];
  const back = button(t("outline.back"), () => set({ tab: "diagram" }), { look: "link" });
  return h("div.beside", outline, h("div.stage", h("div.tab-panel", comingSoon(back)), previewLayer()));
}

function process(outline) {
  drawCanvas();
  followWalkThrough();
  const roles = new Set(Object.values(state.process.elements).map((element) => element.role).filter(Boolean));
  return [
    h("div.toolbar", tabList(), diagramChoice(), h("div.row.tools", tools())),
    TABS[state.tab] === diagramTab && scenarioBar(),
    h(
      "div.beside",
      sourcePane(),
      outline,
      h(
        "div.stage",
        h("div.tab-panel", { key: TABS[state.tab].name, role: "tabpanel", "aria-labelledby": `tab-${state.tab}` }, TABS[state.tab]()),
        state.panel === "review" ? reviewPanel() : state.panel === "inspector" && inspector(),
        previewLayer(),
      ),
    ),
    reviewBar(),
    h("datalist", { id: "roles" }, [...roles].map((role) => h("option", { value: role }))),
  ];
}

/** The inspector makes room for the outline, and comes back with the diagram's own tab. */
function choose(tab) {
  if (tab === "steps") startOutlining();
  else set({ tab, panel: state.panel ?? (state.tab === "steps" && tab === "diagram" && state.selection.length ? "inspector" : null) });
}

function tabList() {
  const names = Object.keys(TABS);
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const tab = names.at((names.indexOf(state.tab) + step) % names.length);
    document.getElementById(`tab-${tab}`).focus();
    set({ tab });
  };
  const one = (tab) => {
    const props = { type: "button", role: "tab", id: `tab-${tab}`, "aria-selected": tab === state.tab, tabindex: tab === state.tab ? 0 : -1 };
    return h("button", { ...props, onclick: () => choose(tab) }, t(`tab.${tab}`));
  };
  return h("div.tabs", { role: "tablist", onkeydown }, names.map(one));
}

function diagramChoice() {
  const { diagrams, diagram } = state.process;
  const props = { value: diagram, "aria-label": t("diagram.choice"), onchange: ({ target }) => showDiagram(target.value) };
  return TABS[state.tab] === diagramTab && diagrams.length > 1 && select(diagrams.map(({ id, name }) => [id, name]), props);
}

function tools() {
  const [can_undo, can_redo] = [state.view.can_undo || draft().isUnsaved, state.view.can_redo];
  return [
    sourceSwitch(),
    button(t("scenario.play"), () => playScenario(), { picture: "play", look: "quiet" }),
    may("edit") && [
      button(t("diagram.tidy"), () => act({ kind: "tidy_up" }), { picture: "tidy", look: "quiet", title: t("diagram.tidy_hint") }),
      iconButton("undo", t("undo"), () => can_undo && act({ kind: "undo" }), { "aria-disabled": !can_undo, "aria-keyshortcuts": "Control+Z" }),
      iconButton("redo", t("redo"), () => can_redo && act({ kind: "redo" }), { "aria-disabled": !can_redo, "aria-keyshortcuts": "Control+Y" }),
    ],
  ];
}

/** The whole page goes full screen, so that dialogs and notices can still be seen. */
function toggleFullScreen() {
  isFull = !isFull;
  set();
  if (document.fullscreenElement) document.exitFullscreen();
  else if (isFull) document.documentElement.requestFullscreen?.().catch(() => {});
}

function diagramTab() {
  return [
    viewport.element,
    h("p.unseen", { id: "diagram-help" }, t("diagram.help")),
    h("div.bearings", viewport.buttons(iconButton("full", t("diagram.full_screen"), toggleFullScreen, { "aria-pressed": isFull })), bearings.map),
  ];
}

/** In a field that holds text, these keys keep their usual meaning. */
export function shortcuts(event) {
  if (state.route.page !== "interview" || state.dialog || !state.view) return;
  if (event.key === "Escape") return set({ selection: [], panel: null, scenario: null, preview: null });
  const isTyping = event.target.matches("input, textarea") && event.target.value;
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.altKey || !may("edit")) return;
  const kind = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  if (!kind) return;
  event.preventDefault();
  if (state.view[`can_${kind}`] && !event.repeat) act({ kind });
}
