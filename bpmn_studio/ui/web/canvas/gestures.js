// Editing on the diagram itself, by pointer and by keyboard.

import { bearings, bringIntoView, drawSketch, select, uncoverSelection, viewport } from "./canvas.js";
import { focusComposer } from "../chat/composer.js";
import { complain } from "../shared/controls.js";
import { build, h } from "../shared/dom.js";
import { besideRemoved, remove, rename, toggleSubProcess } from "../inspector/edits.js";
import { boxOf, elementAt, handleOf, holds, isFrame, middle } from "./geometry.js";
import { carry, isMovable } from "./moving.js";
import { nudge } from "./nudging.js";
import { may, state } from "../shared/state.js";
import { t } from "../shared/words.js";

const DOUBLE_CLICK_MS = 450;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let revealing;

export function enableGestures() {
  const { element } = viewport;
  Object.assign(viewport, { grab, click });
  element.ondblclick = (event) => event.target.localName !== "textarea" && renameInPlace(under(viewport.inDiagram(event)));
  element.onkeydown = (event) => event.target === element && (key(event) ? event.preventDefault() : viewport.key(event));
  element.addEventListener("pointermove", (event) => {
    if (!event.buttons && state.process) element.classList.toggle("over-element", Boolean(under(viewport.inDiagram(event))));
  });
}

function under(point) {
  return state.process.elements[bearings.laneNamedAt(point)] ?? elementAt(state.process.elements, point, 7 / viewport.scale);
}

function click(point, event) {
  const element = under(point);
  const { selection } = state;
  clearTimeout(revealing);
  if (!element) return select([]);
  // The inspector may now cover the element, but moving it at once would spoil a double click.
  revealing = setTimeout(() => viewport.gesture || uncoverSelection(), DOUBLE_CLICK_MS);
  if (event.shiftKey || event.ctrlKey || event.metaKey) {
    return select(selection.includes(element.id) ? selection.filter((id) => id !== element.id) : [...selection, element.id]);
  }
  const { x, y, width, height } = element.box ?? {};
  const isOnMarker = element.kind === "SubProcess" && holds({ x: x + width / 2 - 10, y: y + height - 20, width: 20, height: 20 }, point);
  if (isOnMarker && !element.is_expanded) return toggleSubProcess(element);
  select([element.id]);
}

function grab(from, event) {
  const element = under(from);
  clearTimeout(revealing);
  if (event.shiftKey && !element) return lasso(from);
  const isPanned = event.pointerType === "touch" || element?.is_expanded;
  return isMovable(element) && (!isPanned || state.selection.includes(element.id)) ? carry(element, from) : null;
}

function lasso(from) {
  const area = (to) => ({ x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width: Math.abs(from.x - to.x), height: Math.abs(from.y - to.y) });
  const caught = (to) => Object.values(state.process.elements).filter((e) => e.family === "step" && e.box && holds(area(to), middle(e.box)));
  return {
    move: (to) => drawSketch([h("rect.lasso", area(to))]),
    drop: (to) => {
      drawSketch([]);
      if (to) select(caught(to).map((element) => element.id));
      uncoverSelection();
    },
  };
}

function renameInPlace(element) {
  clearTimeout(revealing);
  if (!element || !may("edit")) return;
  const centre = middle(element.label_box ?? (isFrame(element) ? handleOf(element) : boxOf(element)));
  const left = Math.max(4, Math.min(viewport.width - 204, viewport.x + centre.x * viewport.scale - 100));
  const top = Math.max(4, Math.min(viewport.height - 64, viewport.y + centre.y * viewport.scale - 30));
  const input = build(h("textarea.in-place", { rows: 2, value: element.label, "aria-label": t("inspector.name"), style: `left:${left}px;top:${top}px` }));
  const finish = (isKept) => {
    input.onblur = null;
    input.remove();
    if (isKept) rename(element, input.value).catch(complain);
  };
  input.onblur = () => finish(true);
  input.onkeydown = (event) => {
    event.stopPropagation();
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key === "Enter");
    viewport.element.focus();
  };
  viewport.element.parentNode.append(input);
  input.focus();
  input.select();
}

function key(event) {
  const chosen = state.selection.map((id) => state.process.elements[id]);
  const [last, arrow] = [chosen.at(-1), ARROWS[event.key]];
  if (arrow && event.altKey) return false;
  // Someone who clicks a step and starts to type is talking about it.
  if (/^[\p{L}¿]$/u.test(event.key) && !event.ctrlKey && !event.metaKey) focusComposer();
  if (arrow && (event.ctrlKey || event.metaKey)) {
    if (chosen.some(isMovable)) nudge(arrow);
    else viewport.pan(-80 * arrow[0], -80 * arrow[1]);
  } else if (arrow) walk(last, arrow, event.shiftKey);
  else if (event.key === "Enter" || event.key === "F2") renameInPlace(last);
  else if ((event.key === "Delete" || event.key === "Backspace") && last && may("edit")) remove(chosen);
  else return false;
  return true;
}

/** Left and right go through the process in telling order; up and down go through the lanes. */
function walk(from, [dx, dy], extends_) {
  const { elements, order } = state.process;
  const ids = order.filter((id) => elements[id].box && isFrame(elements[id]) === Boolean(dy));
  const at = ids.indexOf(from?.id);
  const next = at >= 0 ? ids[at + dx + dy] : (besideRemoved(ids, dx + dy) ?? ids.at(dx + dy > 0 ? 0 : -1));
  if (!next) return;
  select(extends_ ? [...state.selection.filter((id) => id !== next), next] : [next]);
  bringIntoView([next]);
}
