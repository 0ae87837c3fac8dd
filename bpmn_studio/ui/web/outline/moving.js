// @ts-check
// Tab, Shift+Tab and Alt with the arrows.

import { leaveBlock } from "./adding.js";
import { asKind } from "./kinds.js";
import { blankStep, blockEnd, hasChildren, holdsSteps, isActivity, isFixed, isInFlow, isSplit, keyOf, moved, newLine, ownerOf, parentOf, siblingAfter, siblingBefore, stopsPath } from "./lines.js";
import { selectedRange } from "./selecting.js";
import { t } from "../shared/words.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */
/** @typedef {import("./lines.js").Range} Range */
/** @typedef {{ at: number, depth: number }} Slot */

/** @type {(draft: Draft, range: Range, slot: Slot) => void} */
export function moveTo(draft, range, slot) {
  const { lines } = draft;
  if (!slot || lines.slice(range.from, range.to).some((_, offset) => isFixed(lines, range.from + offset))) return;
  const left = lines[parentOf(lines, range.from)];
  const after = moved(lines, range, slot.at, slot.depth);
  const index = after.indexOf(left);
  const isUnused = left?.kind === "branch" && !left.text && !hasChildren(after, index);
  draft.edit(isUnused ? after.toSpliced(index, 1) : after, { focus: after.find((line) => keyOf(line) === draft.at), caret: draft.caret ?? Infinity });
}

/**
 * After the last step under a line, and so before its end or its deadlines.
 * @type {(lines: Line[], holder: number) => Slot}
 */
function lastSlotIn(lines, holder) {
  const depth = lines[holder].depth + 1;
  const last = lines.findLastIndex((line, at) => at > holder && at < blockEnd(lines, holder) && line.depth === depth && isInFlow(line));
  return { at: last < 0 ? holder + 1 : stopsPath(lines[last]) ? last : blockEnd(lines, last), depth };
}

/** @param {Draft} draft */
export function indent(draft) {
  const { lines, line, index } = draft;
  const range = selectedRange(draft);
  const above = siblingBefore(lines, range.from);
  if (line.kind === "branch" && above >= 0 && !draft.isSaved(line) && !hasChildren(lines, index)) {
    const step = asKind({ ...line, depth: line.depth + 1 }, "step", { text: line.text, role: blankStep(lines, index, 0).role });
    return draft.edit(lines.with(index, step), { focus: step });
  }
  if (above < 0 || !isInFlow(lines[range.from])) return draft.decline(t("outline.hint.no_block"));
  const lastChild = lines.findLastIndex((each, at) => at > above && at < range.from && each.depth === lines[above].depth + 1);
  const holder = lines[above].kind === "phase" ? above : lastChild;
  if (holdsSteps(lines[holder])) return moveTo(draft, range, lastSlotIn(lines, holder));
  if (!isSplit(lines[above])) return draft.decline(t("outline.hint.no_block"));
  const { depth } = lines[above];
  const branch = newLine("branch", depth + 1);
  draft.edit(moved(lines, range, range.from, depth + 2).toSpliced(range.from, 0, branch), { focus: branch });
}

/** @param {Draft} draft */
export function outdent(draft) {
  const { lines, line, index } = draft;
  const range = selectedRange(draft);
  const owner = ownerOf(lines, range.from);
  if (owner < 0) return draft.decline(t("outline.hint.on_top"));
  if (isInFlow(lines[range.from])) return moveTo(draft, range, { at: blockEnd(lines, owner), depth: lines[owner].depth });
  if (draft.isSaved(line) || hasChildren(lines, index) || !line.text) return leaveBlock(draft);
  // Words typed where an answer was expected.
  const step = asKind(line, "step", { text: line.text, role: blankStep(lines, index, 0).role });
  draft.edit(moved(lines.with(index, step), range, blockEnd(lines, owner), lines[owner].depth), { focus: step });
}

/** @type {(draft: Draft, isDown: boolean) => void} */
export function shift(draft, isDown) {
  const range = selectedRange(draft);
  moveTo(draft, range, (draft.lines[range.from].kind === "handler" ? nextHost : nextSlot)(draft.lines, range, isDown));
}

/**
 * Past the neighbouring block, then into the neighbouring branch, then out of the block around it.
 * @type {(lines: Line[], range: Range, isDown: boolean) => Slot}
 */
function nextSlot(lines, { from, to }, isDown) {
  const { depth, kind } = lines[from];
  const neighbour = isDown ? (lines[to]?.depth === depth ? to : -1) : siblingBefore(lines, from);
  const other = lines[neighbour];
  const isPassable = kind === "branch" ? other?.kind === kind : isInFlow(other) && other.kind !== "start" && !stopsPath(other);
  if (isPassable) return { at: isDown ? blockEnd(lines, neighbour) : neighbour, depth };
  const [parent, owner] = [parentOf(lines, from), ownerOf(lines, from)];
  if (kind === "branch" || owner < 0) return null;
  const beside = (isDown ? siblingAfter : siblingBefore)(lines, parent);
  if (parent !== owner && beside >= 0 && !isInFlow(lines[beside])) return isDown ? { at: beside + 1, depth } : lastSlotIn(lines, beside);
  return { at: isDown ? blockEnd(lines, owner) : owner, depth: lines[owner].depth };
}

/** @type {(lines: Line[], range: Range, isDown: boolean) => Slot} */
function nextHost(lines, { from, to }, isDown) {
  const host = parentOf(lines, from);
  const found = isDown ? lines.findIndex((line, at) => at >= to && isActivity(line)) : lines.findLastIndex((line, at) => at < host && isActivity(line));
  return found < 0 ? null : { at: blockEnd(lines, found), depth: lines[found].depth + 1 };
}
