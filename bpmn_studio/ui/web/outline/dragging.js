// @ts-check
// Dragging a line, with all that is under it, by its number or its sign.

import { redraw } from "./draft.js";
import { blockEnd, holdsSteps, isActivity, isFixed, isInFlow, isSplit, stopsPath } from "./lines.js";
import { moveTo } from "./moving.js";
import { selectedRange, shareSelection } from "./selecting.js";

/** @typedef {import("./lines.js").Line} Line */
/** @typedef {import("./moving.js").Slot} Slot */

const CLICK_SLACK = 4;
const EDGE = 36;

/** @type {Slot} Where the lines would land. */
export let dropSlot = null;

/** @type {(lines: Line[], dragged: Line, index: number, isBelow: boolean) => Slot} */
function slotAt(lines, dragged, index, isBelow) {
  const line = lines[index];
  const [before, after] = [{ at: index, depth: line.depth }, { at: blockEnd(lines, index), depth: line.depth }];
  if (dragged.kind === "handler") return isActivity(line) ? { at: after.at, depth: line.depth + 1 } : null;
  if (dragged.kind === "branch") return line.kind === "branch" ? (isBelow ? after : before) : null;
  if (line.kind === "start") return after;
  if (isInFlow(line) && (!isBelow || stopsPath(line) || isSplit(line))) return before;
  return holdsSteps(line) && lines[index + 1]?.kind !== "start" ? { at: index + 1, depth: line.depth + 1 } : isInFlow(line) ? after : null;
}

/** @type {(event: PointerEvent, draft: import("./draft.js").Draft, list: HTMLElement, index: number) => void} */
export function startDrag(event, draft, list, index) {
  if (event.button !== 0) return;
  event.preventDefault();
  const selected = selectedRange(draft);
  if (!draft.anchor || index < selected.from || index >= selected.to) {
    draft.goTo(draft.lines[index], Infinity);
    draft.anchor = null;
  }
  redraw();
  shareSelection(draft);
  const { lines } = draft;
  const range = selectedRange(draft);
  if (isFixed(lines, range.from)) return;
  const listening = new AbortController();
  const { signal } = listening;
  const move = (/** @type {PointerEvent} */ { clientY }) => {
    if (!dropSlot && Math.abs(clientY - event.clientY) < CLICK_SLACK) return;
    const { top, bottom } = list.getBoundingClientRect();
    list.scrollTop += clientY < top + EDGE ? -12 : clientY > bottom - EDGE ? 12 : 0;
    const row = document.elementFromPoint(event.clientX, Math.max(top + 1, Math.min(clientY, bottom - 1)))?.closest(".line");
    if (!row) return;
    const over = [...list.getElementsByClassName("line")].indexOf(row);
    const box = row.getBoundingClientRect();
    const isOverItself = over >= range.from && over < range.to;
    dropSlot = isOverItself || draft.lines !== lines ? null : slotAt(lines, lines[range.from], over, clientY > box.top + box.height / 2);
    redraw();
  };
  const end = (/** @type {Event} */ { type }) => {
    const slot = dropSlot;
    listening.abort();
    dropSlot = null;
    if (slot && type === "pointerup" && draft.lines === lines) moveTo(draft, range, slot);
    redraw();
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
  addEventListener("keydown", (key) => key.key === "Escape" && end(key), { signal, capture: true });
}
