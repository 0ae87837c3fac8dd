// @ts-check
// Carries the selection to another place on the diagram.

import { drawSketch, outline, viewport } from "./canvas.js";
import { h } from "../shared/dom.js";
import { isFrame, laneAt, middle } from "./geometry.js";
import { may, state } from "../shared/state.js";
import { act } from "../shared/turns.js";

/** @typedef {{ x: number, y: number }} Point */

const SNAP = 8;

/** @param {any} element */
export function isMovable(element) {
  return Boolean(may("edit") && element?.box && !isFrame(element));
}

/**
 * @param {any[]} chosen
 * @param {number} dx
 * @param {number} dy
 */
export async function moveBy([first, ...others], dx, dy) {
  if (Math.hypot(dx, dy) < 1) return;
  viewport.isUntouched = false;
  await act({ kind: "drag", element_id: first.id, x: first.box.x + dx, y: first.box.y + dy, along: others.map(({ id }) => id) });
}

/**
 * A dragged element takes the rest of the selection along. It lines up with its neighbours, so that the arrows stay straight.
 * @param {any} element
 * @param {Point} from
 */
export function carry(element, from) {
  /** @type {Record<string, any>} */
  const elements = state.process.elements;
  const chosen = state.selection.includes(element.id) ? state.selection.map((id) => elements[id]).filter(isMovable) : [element];
  const others = Object.values(elements).filter((other) => other.box && !chosen.includes(other) && !isFrame(other)).map((other) => middle(other.box));
  const drawings = chosen.map(({ id }) => viewport.svg.querySelector(`[data-id="${CSS.escape(id)}"]`));
  /** @type {(to: Point, axis: "x" | "y") => number} */
  const shift = (to, axis) => {
    const start = middle(element.box)[axis];
    const free = start + to[axis] - from[axis];
    return Math.round((others.find((other) => Math.abs(other[axis] - free) < SNAP)?.[axis] ?? free) - start);
  };
  return {
    move: (/** @type {Point} */ to) => {
      const [dx, dy] = [shift(to, "x"), shift(to, "y")];
      const boxes = chosen.map(({ box }) => ({ ...box, x: box.x + dx, y: box.y + dy }));
      const lane = laneAt(elements, middle(boxes[chosen.indexOf(element)]));
      for (const drawing of drawings) drawing?.setAttribute("transform", `translate(${dx} ${dy})`);
      const landing = lane && lane !== laneAt(elements, middle(element.box)) && h("rect.landing", lane.box);
      drawSketch([landing, boxes.map((box) => outline({ id: "", box, points: null }, "selected"))]);
    },
    drop: async (/** @type {Point | null} */ to) => {
      drawSketch([]);
      if (to) await moveBy(chosen, shift(to, "x"), shift(to, "y"));
      for (const drawing of drawings) drawing?.removeAttribute("transform");
    },
  };
}
