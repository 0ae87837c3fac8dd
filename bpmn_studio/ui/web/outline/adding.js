// @ts-check
// Enter: the next step, the next branch, or the way out of the block.

import { blankStep, blockEnd, hasChildren, holdsSteps, isInFlow, isSplit, newLine, ownerOf, parentOf, siblingAfter, siblingBefore, stopsPath } from "./lines.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */

/** @type {(draft: Draft, at: number, ...added: Line[]) => void} */
function insert(draft, at, ...added) {
  draft.edit(draft.lines.toSpliced(at, 0, ...added), { focus: added.at(-1) });
}

/** @type {(draft: Draft, at: number, depth: number) => void} */
function insertStep(draft, at, depth) {
  const there = draft.lines[at];
  if (there?.kind === "step" && there.depth === depth && !there.text && !draft.isSaved(there)) draft.edit(draft.lines, { focus: there });
  else insert(draft, at, blankStep(draft.lines, at, depth));
}

/** @type {(draft: Draft, split: number, at: number) => void} */
function insertBranch(draft, split, at) {
  const { kind, variant, depth } = draft.lines[split];
  const first = kind === "parallel" ? [blankStep(draft.lines, at, depth + 2)] : variant === "event" ? [newLine("wait", depth + 2, { variant: "message" })] : [];
  insert(draft, at, newLine("branch", depth + 1), ...first);
}

/** @param {Draft} draft */
export function addBefore(draft) {
  if (isInFlow(draft.line) && draft.line.kind !== "start") insertStep(draft, draft.index, draft.line.depth);
  else addAfter(draft);
}

/** @param {Draft} draft */
export function addAfter(draft) {
  const { lines, index, line } = draft;
  const isBlank = !line.text && !hasChildren(lines, index) && !draft.isSaved(line);
  const isLast = !isInFlow(lines[siblingAfter(lines, index)]);
  const isNested = ownerOf(lines, index) >= 0;
  if (isSplit(line)) insertBranch(draft, index, blockEnd(lines, index));
  else if (line.kind === "branch" && isBlank) leaveBlock(draft);
  else if (holdsSteps(line) && !isBlank) insertStep(draft, index + (lines[index + 1]?.kind === "start" ? 2 : 1), line.depth + 1);
  else if (isNested && isLast && (stopsPath(line) || (isBlank && isInFlow(line)))) closeBranch(draft, isBlank && !stopsPath(line));
  else if (stopsPath(line) && line.kind !== "gap") insertStep(draft, index, line.depth);
  else if (!isBlank || !["step", "wait", "phase", "handler"].includes(line.kind)) insertStep(draft, blockEnd(lines, index), line.depth);
}

/** @type {(draft: Draft, isBlank: boolean) => void} */
function closeBranch(draft, isBlank) {
  const { lines, index } = draft;
  const [branch, owner] = [parentOf(lines, index), ownerOf(lines, index)];
  const isUnused = isBlank && !lines[branch].text && siblingBefore(lines, index) < 0;
  if (lines[branch].kind !== "branch" || !isSplit(lines[owner]) || isUnused) leaveBlock(draft);
  else insertBranch(draft, owner, blockEnd(lines, branch));
}

/**
 * A step after the block that holds the caret. A branch that was opened and not used goes.
 * @param {Draft} draft
 */
export function leaveBlock(draft) {
  const { lines, index, line } = draft;
  const [parent, owner] = [parentOf(lines, index), ownerOf(lines, index)];
  const isUnused = !line.text && !stopsPath(line) && lines[parent].kind === "branch" && !lines[parent].text && blockEnd(lines, parent) === parent + 2 && !draft.isSaved(lines[parent]);
  const step = blankStep(lines, blockEnd(lines, owner), lines[owner].depth);
  const longer = lines.toSpliced(blockEnd(lines, owner), 0, step);
  draft.edit(isUnused ? longer.toSpliced(parent, 2) : longer, { focus: step });
}
