// @ts-check
// Carries what is unsaved over to a process that has changed meanwhile: in the chat, on the diagram or by an undo.

import { atDepth, blockEnd, isFixed, isInFlow, keyOf, parentOf, siblingBefore } from "./lines.js";

/** @typedef {import("./lines.js").Line} Line */

const TYPED = /** @type {const} */ (["text", "role", "target", "interrupts"]);

/**
 * @param {Line[]} base What `mine` was made from.
 * @param {Line[]} mine
 * @param {Line[]} theirs
 * @param {string} caretKey Its line is kept even if it is empty.
 */
export function rebased(base, mine, theirs, caretKey) {
  const [before, now] = [base, mine].map((lines) => new Map(lines.map((line) => [line.id, line])));
  const isDeleted = (/** @type {Line} */ { id }) => before.has(id) && !now.has(id);
  let lines = theirs
    .filter((line, index) => !(isDeleted(line) && theirs.slice(index, blockEnd(theirs, index)).every((inner) => isDeleted(inner) || inner.kind === "go_to")))
    .map((line) => {
      const [was, is] = [before.get(line.id), now.get(line.id)];
      const typed = is ? TYPED.filter((field) => !was || was[field] !== is[field]) : [];
      return is ? { ...line, key: is.key, ...Object.fromEntries(typed.map((field) => [field, is[field]])) } : line;
    });
  const [placeBefore, placeNow] = [places(base.filter(({ id }) => now.has(id))), places(mine.filter(({ id }) => before.has(id)))];
  mine.forEach((line, index) => {
    const there = lines.findIndex(({ id }) => id === line.id);
    const saysSomething = mine.slice(index, blockEnd(mine, index)).some((inner) => inner.text || inner.target || inner.kind === "end" || keyOf(inner) === caretKey);
    if (there >= 0 && before.has(line.id) && placeBefore.get(line.id) !== placeNow.get(line.id)) {
      const block = lines.slice(there, blockEnd(lines, there));
      lines = setDown(lines.toSpliced(there, block.length), block, mine, index);
    } else if (there < 0 && !before.has(line.id) && saysSomething && !isFixed(mine, index)) lines = setDown(lines, [line], mine, index);
  });
  return lines;
}

/** Each line's place, as the block before it and the line that it is under. */
function places(/** @type {Line[]} */ lines) {
  return new Map(lines.map((line, index) => [line.id, `${lines[siblingBefore(lines, index)]?.id} ${lines[parentOf(lines, index)]?.id}`]));
}

/**
 * Beside the nearest of its old neighbours that is still there, or else before the end.
 * @type {(lines: Line[], block: Line[], mine: Line[], index: number) => Line[]}
 */
function setDown(lines, block, mine, index) {
  const find = (/** @type {number} */ at) => lines.findIndex(({ id }) => id === mine[at]?.id);
  for (let sibling = siblingBefore(mine, index); sibling >= 0; sibling = siblingBefore(mine, sibling)) {
    const found = find(sibling);
    if (found >= 0) return lines.toSpliced(blockEnd(lines, found), 0, ...atDepth(block, lines[found].depth));
  }
  const parent = find(parentOf(mine, index));
  if (parent >= 0) return lines.toSpliced(parent + 1, 0, ...atDepth(block, lines[parent].depth + 1));
  if (!isInFlow(block[0]) && !block[0].text) return lines;
  const last = lines.at(-1);
  return lines.toSpliced(last?.kind === "end" ? -1 : lines.length, 0, ...atDepth(block, last?.kind === "end" ? last.depth : 0));
}
