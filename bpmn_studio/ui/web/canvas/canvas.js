// The live diagram: shows the server's SVG, follows what changed, and marks the selection.

import { Bearings } from "./bearings.js";
import { cull } from "./culling.js";
import { build, h, patch } from "../shared/dom.js";
import { boxOf, handleOf, isFrame } from "./geometry.js";
import { set, state, tabWithDiagram } from "../shared/state.js";
import { look } from "../shared/turns.js";
import { around, parseSvg, Viewport } from "./viewport.js";
import { nameOf, t } from "../shared/words.js";

const READABLE = 0.85;
const FITS_WHOLE = 0.62;

export const viewport = new Viewport({ arrange, fitWhole, moved });
export const bearings = new Bearings(viewport);
const marks = build(h("g.marks"));
let shown = null;
let wanted = null;
let sketch = [];

function moved() {
  bearings.follow();
  cull(viewport);
}

export function drawCanvas() {
  const { process, view } = state;
  viewport.element.setAttribute("aria-label", t("diagram.label", { name: view.name, count: process.step_count }));
  viewport.element.setAttribute("aria-describedby", "diagram-help");
  if (shown?.process !== process) {
    const isAnother = shown?.interview !== view.id || shown.process.diagram !== process.diagram;
    const isRedrawn = shown?.process.hash !== process.hash;
    shown = { process, interview: view.id };
    viewport.show(parseSvg(process.svg));
    viewport.svg.append(marks);
    bearings.show(process.elements);
    viewport.isUntouched ||= isAnother;
    if (viewport.width) viewport.isUntouched && (isAnother || isRedrawn) ? arrange(isAnother) : followNews();
    if (wanted) bringIntoView(wanted);
    else uncoverSelection();
  }
  drawMarks();
}

/** All of it while that can be read. After that, a readable part of it. */
function arrange(isFresh = true) {
  const { box } = viewport;
  uncoverSelection();
  if (viewport.scaleToFit() >= FITS_WHOLE) return viewport.fit();
  const scale = Math.max(FITS_WHOLE, Math.min(READABLE, (viewport.height - 24) / box.height));
  const spare = viewport.height - box.height * scale;
  const isKept = !isFresh && scale === viewport.scale;
  const y = spare > 0 ? spare / 2 - box.y * scale : isKept ? viewport.y : -box.y * scale;
  viewport.place(isKept ? viewport.x : 8 - box.x * scale, y, scale);
  followNews(isKept);
}

/** In the part of the view that no panel covers. */
function fitWhole() {
  const { box } = viewport;
  const { right, bottom } = coveredByPanel();
  const [width, height] = [viewport.width - right, viewport.height - bottom];
  const scale = viewport.scaleToFit({ width: (box.width * viewport.width) / width, height: (box.height * viewport.height) / height });
  viewport.place(width / 2 - (box.x + box.width / 2) * scale, height / 2 - (box.y + box.height / 2) * scale, scale);
}

function followNews(glides = true) {
  const boxes = (ids) => ids.map((id) => state.process?.elements[id]).filter((e) => e && !isFrame(e)).map(boxOf).filter(Boolean);
  const [changed, lit] = [boxes(state.view?.changed_ids ?? []), boxes(state.view?.question?.about ?? [])];
  const fits = (box) => box.width * viewport.scale < viewport.width - covered().right && box.height * viewport.scale < viewport.height;
  // After a click in the chat the next question matters most. After words or an edit, what they changed.
  const action = state.turns.at(-1)?.action;
  const asked = ["edit", "drag"].includes(action) ? [] : lit;
  const [first, second] = action === "say" ? [changed, asked] : [asked, changed];
  const groups = [[...changed, ...asked], first, first.slice(-1), second];
  const choices = groups.filter((group) => group.length).map(around);
  const box = choices.find(fits) ?? choices[0];
  if (box) viewport.reveal(box, { ...covered(), glides });
}

/** In a narrow view the panel lies along the bottom. */
function coveredByPanel() {
  const panel = document.querySelector("#studio .stage .panel");
  if (!panel) return { right: 0, bottom: 0 };
  return panel.offsetWidth < viewport.width * 0.9 ? { right: panel.offsetWidth + 12, bottom: 0 } : { right: 0, bottom: panel.offsetHeight + 12 };
}

function covered() {
  const { right, bottom } = coveredByPanel();
  return { right, bottom: Math.max(bottom, bearings.map.hidden ? 0 : bearings.map.offsetHeight + 12) };
}

/** Moves the view only if the inspector lies over what it is about. It may yet grow, so its whole side counts. */
export function uncoverSelection() {
  requestAnimationFrame(() => {
    if (state.panel !== "inspector" || !viewport.element.isConnected) return;
    const { x, y, scale, width, height } = viewport;
    const { right, bottom } = coveredByPanel();
    const boxes = state.selection.map((id) => state.process.elements[id]).filter((element) => !isFrame(element)).map(boxOf).filter(Boolean);
    const isUnder = (start, extent, room, cover) => cover && start < room && start + extent * scale > room - cover;
    const hidden = boxes.filter((box) => isUnder(x + box.x * scale, box.width, width, right) || isUnder(y + box.y * scale, box.height, height, bottom));
    const fits = (box) => box.width * scale < width - right && box.height * scale < height - bottom;
    const box = hidden.length && [around(boxes), hidden.at(-1)].find(fits);
    if (box) viewport.reveal(box, covered());
  });
}

export function bringIntoView(ids) {
  const elements = ids.map((id) => state.process?.elements[id]).filter(Boolean);
  const boxes = elements.map((element) => (isFrame(element) ? handleOf(element) : boxOf(element))).filter(Boolean);
  const elsewhere = !boxes.length && !wanted && elements.find((element) => element.diagram)?.diagram;
  wanted = elsewhere ? ids : null;
  if (elsewhere) showDiagram(elsewhere);
  else if (boxes.length) requestAnimationFrame(() => viewport.reveal(around(boxes), covered()));
}

export function showDiagram(diagram) {
  set({ diagram });
  look();
}

export function select(ids) {
  const names = ids.map((id) => nameOf(state.process.elements[id]));
  set({ selection: ids, announcement: names.join(", "), panel: ids.length ? "inspector" : state.panel === "review" ? "review" : null });
}

/** Points elements out without changing which panel is open. */
export function pointOut(ids) {
  const present = ids.filter((id) => Object.hasOwn(state.process.elements, id));
  set({ tab: tabWithDiagram() });
  bringIntoView(present);
  drawSketch(present.map((id) => outline(state.process.elements[id], "pulse", performance.now())));
}

/** Marks that belong to a gesture, and not to the state. */
export function drawSketch(shapes) {
  sketch = shapes;
  drawMarks();
}

export function outline({ id, box, points }, look, key = "") {
  const props = { key: `${look} ${id} ${key}`, class: look };
  if (points) return h("polyline", { ...props, points: points.join(" ") });
  return box && h("rect", { ...props, x: box.x - 5, y: box.y - 5, width: box.width + 10, height: box.height + 10, rx: 12 });
}

function drawMarks() {
  const { elements } = state.process;
  const { path = [], at = 0 } = state.scenario ?? {};
  const walked = path.slice(0, at + 1);
  const marked = (ids, look) => ids.filter((id) => elements[id]).map((id) => outline(elements[id], look));
  patch(marks, [marked(walked.slice(0, -1), "walked"), marked(walked.slice(-1), "walking"), marked(state.selection, "selected"), sketch]);
}
