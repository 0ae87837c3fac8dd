// @ts-check
// The outline as a flat list of lines, and the tree that their depths make. Neither is ever changed in place.

import { newId } from "../shared/wire.js";

/**
 * As in outline/lines.py. `key` names a row that outlasts a change of kind, and `former` is what it was before.
 * @typedef {object} Line
 * @property {string} id
 * @property {string} kind
 * @property {number} depth
 * @property {string} text
 * @property {string} [role]
 * @property {string} [variant]
 * @property {string} [target]
 * @property {string} [description]
 * @property {boolean} [interrupts]
 * @property {boolean} [is_assumed]
 * @property {boolean} [is_unjoined]
 * @property {boolean} [awaits]
 * @property {string} [key]
 * @property {Line} [former]
 */

/** @typedef {{ from: number, to: number }} Range Whole blocks that stand side by side. `to` is the line after them. */

/** @type {Record<string, string>} */
const PREFIXES = { step: "Task", phase: "SubProcess", decision: "Gateway", parallel: "Gateway", branch: "Flow", start: "Start", end: "End", go_to: "Jump" };

/**
 * Its id is made here, so that typing on need not wait for the server to give it one.
 * @param {string} kind
 * @param {number} depth
 * @param {Partial<Line>} fields
 * @returns {Line}
 */
export function newLine(kind, depth, fields = {}) {
  return { id: `${PREFIXES[kind] ?? "Event"}_${newId().slice(0, 8)}`, kind, depth, text: "", ...fields };
}

export const keyOf = (/** @type {Line} */ line) => line.key ?? line.id;
export const isSplit = (/** @type {Line} */ line) => line?.kind === "decision" || line?.kind === "parallel";
export const isActivity = (/** @type {Line} */ line) => line?.kind === "step" || line?.kind === "phase";
export const stopsPath = (/** @type {Line} */ line) => ["end", "go_to", "gap"].includes(line?.kind);
/** Whether steps can stand directly under it. */
export const holdsSteps = (/** @type {Line} */ line) => ["branch", "handler", "phase", "pool"].includes(line?.kind);
/** Whether it stands in the run of steps, and does not hang on a line of it. */
export const isInFlow = (/** @type {Line} */ line) => Boolean(line) && !["branch", "handler", "pool"].includes(line.kind);

/**
 * The line after this one and all that is under it.
 * @param {Line[]} lines
 * @param {number} index
 */
export function blockEnd(lines, index) {
  let end = index + 1;
  while (lines[end]?.depth > lines[index].depth) end += 1;
  return end;
}

/** @type {(lines: Line[], index: number) => Range} */
export const blockAt = (lines, index) => ({ from: index, to: blockEnd(lines, index) });

/** @type {(lines: Line[], index: number) => boolean} */
export const hasChildren = (lines, index) => lines[index + 1]?.depth > lines[index].depth;

/**
 * This and the two below give -1 if there is none.
 * @type {(lines: Line[], index: number) => number}
 */
export const parentOf = (lines, index) => nearestAbove(lines, index, lines[index].depth - 1);

/** @type {(lines: Line[], index: number, deepest: number) => number} */
function nearestAbove(lines, index, deepest) {
  let found = deepest < 0 ? -1 : index - 1;
  while (found >= 0 && lines[found].depth > deepest) found -= 1;
  return found;
}

/** @type {(lines: Line[], index: number) => number} */
export function siblingBefore(lines, index) {
  const found = nearestAbove(lines, index, lines[index].depth);
  return lines[found]?.depth === lines[index].depth ? found : -1;
}

/** @type {(lines: Line[], index: number) => number} */
export function siblingAfter(lines, index) {
  const found = blockEnd(lines, index);
  return lines[found]?.depth === lines[index].depth ? found : -1;
}

/**
 * The line of the flow that this one is inside: a decision and not its branch, a step and not its deadline.
 * @type {(lines: Line[], index: number) => number}
 */
export function ownerOf(lines, index) {
  const parent = parentOf(lines, index);
  return parent < 0 || isInFlow(lines[parent]) ? parent : ownerOf(lines, parent);
}

/**
 * Where a jump to this line has to arrive: a wait that races others is only reached through their decision.
 * @type {(lines: Line[], index: number) => Line}
 */
export function landingOf(lines, index) {
  const owner = lines[ownerOf(lines, index)];
  return owner?.kind === "decision" && owner.variant === "event" && siblingBefore(lines, index) < 0 ? owner : lines[index];
}

/**
 * A step for this place, done by whoever does the one above.
 * @type {(lines: Line[], at: number, depth: number) => Line}
 */
export function blankStep(lines, at, depth) {
  return newLine("step", depth, { role: lines.findLast((line, index) => index < at && line.kind === "step")?.role });
}

/** @type {(block: Line[], depth: number) => Line[]} */
export function atDepth(block, depth) {
  const shift = depth - block[0].depth;
  return shift ? block.map((line) => ({ ...line, depth: line.depth + shift })) : block;
}

/**
 * `at` is counted before the blocks are taken out.
 * @type {(lines: Line[], range: Range, at: number, depth: number) => Line[]}
 */
export function moved(lines, { from, to }, at, depth) {
  return lines.toSpliced(from, to - from).toSpliced(at > from ? Math.max(from, at - (to - from)) : at, 0, ...atDepth(lines.slice(from, to), depth));
}

/** A process's first start, its assumed last end and its pools stay where they are. */
export function isFixed(/** @type {Line[]} */ lines, /** @type {number} */ index) {
  const line = lines[index];
  const isOnTop = !line.depth || lines[parentOf(lines, index)].kind === "pool";
  if (line.kind === "start") return isOnTop && siblingBefore(lines, index) < 0;
  return line.kind === "pool" || (line.kind === "end" && isOnTop && Boolean(line.is_assumed) && siblingAfter(lines, index) < 0);
}
