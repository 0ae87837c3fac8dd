// @ts-check
// Moves the selection with the keyboard: a little at a time, and from the edge of a lane into the next.

import { isMovable, moveBy } from "./moving.js";
import { state } from "../shared/state.js";

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

const NUDGE = 20;
const INSET = 4;
const LANDING = 10;
/** @type {number[][]} */
let waiting = [];
let isSending = false;

/**
 * Presses that come while a move is on its way go together, as one turn.
 * @param {number[]} arrow
 */
export async function nudge(arrow) {
  waiting.push(arrow);
  if (isSending) return;
  isSending = true;
  while (waiting.length) {
    const chosen = state.selection.map((id) => state.process.elements[id]).filter(isMovable);
    const arrows = waiting;
    waiting = [];
    if (!chosen.length) break;
    const lead = chosen.at(-1);
    const box = arrows.reduce((from, each) => stepped(lead, from, each), lead.box);
    await moveBy(chosen, box.x - lead.box.x, box.y - lead.box.y);
  }
  isSending = false;
}

/**
 * @param {any} element
 * @param {Box} box
 * @param {number[]} arrow
 * @returns {Box}
 */
function stepped(element, box, [dx, dy]) {
  const [axis, extent, sign] = /** @type {["x" | "y", "width" | "height", number]} */ (dx ? ["x", "width", dx] : ["y", "height", dy]);
  const further = { ...box, [axis]: box[axis] + NUDGE * sign };
  const lanes = lanesFor(element).filter((lane) => Boolean(lane.is_vertical) === (axis === "x"));
  const own = lanes.find((lane) => lane.box[axis] <= box[axis] + box[extent] / 2 && box[axis] + box[extent] / 2 <= lane.box[axis] + lane.box[extent]);
  if (!own) return further;
  const room = sign > 0 ? own.box[axis] + own.box[extent] - box[axis] - box[extent] : box[axis] - own.box[axis];
  if (room - INSET >= NUDGE / 2) return { ...box, [axis]: box[axis] + Math.min(NUDGE, room - INSET) * sign };
  const next = lanes.toSorted((a, b) => (a.box[axis] - b.box[axis]) * sign).find((lane) => (lane.box[axis] - own.box[axis]) * sign > 0);
  if (!next) return box;
  return { ...box, [axis]: sign > 0 ? next.box[axis] + LANDING : next.box[axis] + next.box[extent] - box[extent] - LANDING };
}

/**
 * The innermost lanes of its process or phase. A deadline only moves round its step.
 * @param {any} element
 */
function lanesFor(element) {
  if (element.kind === "BoundaryEvent" || element.family === "other") return [];
  const lanes = Object.values(state.process.elements).filter((other) => other.family === "lane" && other.box && other.scope === element.scope);
  return lanes.filter((lane) => !lanes.some((inner) => inner.parent === lane.id));
}
