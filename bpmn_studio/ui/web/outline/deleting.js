// @ts-check
// Deleting lines. What was typed before is saved first, so that one undo brings back just what was deleted.

import { redraw } from "./draft.js";
import { atDepth, blankStep, blockAt, isFixed, isInFlow } from "./lines.js";
import { save } from "./saving.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */

/**
 * Backspace or Delete on an empty line. A phase leaves its steps behind. Any other block is selected first.
 * @param {Draft} draft
 */
export function deleteEmptyLine(draft) {
  const { lines, index, line } = draft;
  const range = blockAt(lines, index);
  const under = lines.slice(index + 1, range.to);
  const isPlainPhase = line.kind === "phase" && under.every((inner) => inner.kind !== "start" && (inner.depth > line.depth + 1 || (isInFlow(inner) && inner.kind !== "end")));
  if (!under.some(({ text }) => text)) deleteLines(draft, range);
  else if (isPlainPhase) replace(draft, range, atDepth(under, line.depth));
  else {
    draft.anchor = draft.at;
    redraw();
  }
}

/** @type {(draft: Draft, range: import("./lines.js").Range) => void} */
export function deleteLines(draft, range) {
  const { lines } = draft;
  const gone = lines.slice(range.from, range.to);
  if (gone.some(({ text }) => text)) save(draft);
  replace(draft, range, gone.filter((_, offset) => isFixed(lines, range.from + offset)));
}

/**
 * A jump to a deleted line goes to what followed that line.
 * @type {(draft: Draft, range: import("./lines.js").Range, kept: Line[]) => void}
 */
function replace(draft, { from, to }, kept) {
  const { lines } = draft;
  const gone = new Set(lines.slice(from, to).map(({ id }) => id));
  for (const { id } of kept) gone.delete(id);
  const rest = lines.toSpliced(from, to - from, ...kept);
  const next = rest[from]?.depth === lines[from].depth && isInFlow(rest[from]) && isInFlow(lines[from]) ? rest[from] : null;
  const mended = rest.map((line) => (gone.has(line.target) ? { ...line, target: next && !["go_to", "gap"].includes(next.kind) ? next.id : undefined } : line));
  const isBare = mended.every(({ kind }) => kind === "start" || kind === "end");
  const left = isBare ? mended.toSpliced(1, 0, blankStep(lines, from, 0)) : mended;
  draft.anchor = null;
  draft.edit(left, { focus: left[isBare ? Math.min(1, left.length - 1) : Math.max(0, from - 1)] });
}
