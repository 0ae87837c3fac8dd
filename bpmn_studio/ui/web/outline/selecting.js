// @ts-check
// Which lines are selected, and keeping that in step with the diagram.

import { bringIntoView } from "../canvas/canvas.js";
import { blockAt, blockEnd, keyOf, parentOf } from "./lines.js";
import { set, state } from "../shared/state.js";

/** @typedef {import("./draft.js").Draft} Draft */

let shared = state.selection;

/**
 * The whole blocks from the anchor to the caret, or the caret's own.
 * @param {Draft} draft
 */
export function selectedRange({ lines, index, anchor }) {
  const other = lines.findIndex((line) => keyOf(line) === anchor);
  if (other < 0) return blockAt(lines, index);
  let from = Math.min(index, other);
  const last = Math.max(index, other);
  const depth = Math.min(...lines.slice(from, last + 1).map((line) => line.depth));
  while (lines[from].depth > depth) from = parentOf(lines, from);
  return { from, to: blockEnd(lines, lines.findLastIndex((line, at) => at <= last && line.depth === depth)) };
}

/**
 * Selects the same in the diagram. That opens no inspector, which would cover most of what is left of it.
 * @param {Draft} draft
 */
export function shareSelection(draft) {
  const { from, to } = selectedRange(draft);
  const lines = draft.anchor ? draft.lines.slice(from, to).filter(({ kind }) => kind !== "branch") : [draft.line];
  const selection = lines.map(({ id }) => id).filter((id) => Object.hasOwn(state.process?.elements ?? {}, id));
  if (selection.join() === state.selection.join()) return;
  shared = selection;
  set({ selection });
  bringIntoView(selection.filter((id) => !state.process.elements[id].diagram));
}

/**
 * The line of what has just been selected elsewhere, if any.
 * @param {Draft} draft
 */
export function newlySelected(draft) {
  const isNew = state.selection.join() !== shared.join();
  shared = state.selection;
  return isNew && draft.caret === null ? draft.lines.find(({ id }) => id === state.selection.at(-1)) : null;
}
