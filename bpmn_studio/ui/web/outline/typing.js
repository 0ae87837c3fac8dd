// @ts-check
// What typed words turn into: a role at the colon, a decision at the question mark. Backspace takes either back.

import { addAfter } from "./adding.js";
import { asKind, become } from "./kinds.js";
import { hasChildren, keyOf, newLine } from "./lines.js";
import { folded, isQuestion, opening, splitAtArrow, triggerOf, wholeLine } from "./phrases.js";
import { knownRoles, numbered } from "./suggestions.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */

/** @type {(draft: Draft, text: string, caret: number, isInserted: boolean) => void} */
export function type(draft, text, caret, isInserted) {
  const { index, line } = draft;
  draft.anchor = null;
  draft.edit(draft.lines.with(index, retyped(draft, { ...line, text })), { isFinished: false });
  if (!isInserted || !/:\s$/.test(text.slice(0, caret))) return;
  const { lines, at } = draft;
  takeOpening(draft, text.slice(0, caret - 2), text.slice(caret));
  if (draft.lines !== lines) draft.asTyped = { lines, at, caret, after: draft.lines };
}

/** @type {(draft: Draft, line: Line) => Line} */
function retyped(draft, line) {
  const { text, kind, former } = line;
  const isAlone = !hasChildren(draft.lines, draft.index);
  // An imported step may be worded as a question, and stays a step when a word of it is changed.
  if (kind === "step" && isAlone && isQuestion(text) && !isQuestion(draft.textOnArrival)) return asKind(line, "decision", { text, former: line });
  if (former && isAlone && !isQuestion(text)) return { ...former, text, depth: line.depth };
  if (kind === "wait" && line.key && ["timer", "message"].includes(line.variant) && triggerOf(text) !== line.variant) return asKind(line, "wait", { text, variant: triggerOf(text) });
  return line.is_assumed && kind === "branch" ? { ...line, is_assumed: false } : line;
}

/** @type {(draft: Draft, words: string, rest: string) => void} */
function takeOpening(draft, words, rest) {
  const { lines, index, line } = draft;
  if (["branch", "handler"].includes(line.kind) && words && !rest && !hasChildren(lines, index)) {
    draft.edit(lines.with(index, { ...line, text: words }), { isFinished: false });
    return addAfter(draft);
  }
  const meant = line.kind === "step" && opening(words);
  if (!meant) return;
  const role = knownRoles(draft).find((known) => folded(known) === folded(words));
  // A colon that is put into a step's old words is part of them.
  if (!role && draft.textOnArrival.startsWith(words)) return;
  if (role || meant.kind === "step") {
    const named = { ...line, role: role ?? meant.role, text: rest };
    draft.edit(lines.with(index, named), { focus: named, caret: 0, isFinished: Boolean(rest) });
  } else if (!rest && !(draft.textOnArrival && draft.isSaved(line)) && !hasChildren(lines, index)) become(draft, meant.kind, { text: meant.text ?? "", variant: meant.kind === "wait" ? "message" : meant.variant });
}

/**
 * Before Enter: words such as "end" or "go to 3" become that. Returns whether the caret has moved on already.
 * @param {Draft} draft
 */
export function finishLine(draft) {
  const { lines, index, line } = draft;
  if (line.text === draft.textOnArrival && draft.isSaved(line)) return false;
  if (/.:$/.test(line.text) && wholeLine(line.text)?.kind !== "parallel") {
    takeOpening(draft, line.text.slice(0, -1), "");
    if (draft.lines !== lines) return true;
  }
  if (!["step", "branch"].includes(line.kind) || hasChildren(lines, index)) return false;
  const [head, tail] = splitAtArrow(line.text) ?? (line.kind === "step" ? ["", line.text] : []);
  const meant = tail && wholeLine(tail);
  if (!meant) return false;
  const fields = meant.kind === "go_to" ? jumpTo(draft, meant.number) : {};
  if (head) {
    const added = newLine(meant.kind, line.depth + (line.kind === "branch" ? 1 : 0), fields);
    draft.edit(lines.toSpliced(index, 1, { ...line, text: head }, added), { focus: added, isFinished: false });
  } else become(draft, meant.kind, fields);
  return meant.kind === "parallel" || (meant.kind === "go_to" && !draft.line.target);
}

/** With no step of that number, the number stays in the line, and the list of steps opens. */
function jumpTo(/** @type {Draft} */ draft, /** @type {number} */ number) {
  const target = numbered(draft).find((step) => step.number === number)?.line.id;
  return target ? { target } : { text: String(number) };
}

/**
 * Returns whether there was such a change to take back.
 * @param {Draft} draft
 */
export function takeBack(draft) {
  if (draft.asTyped?.after !== draft.lines) return false;
  const { lines, at, caret } = draft.asTyped;
  draft.edit(lines, { focus: lines.find((line) => keyOf(line) === at), caret, isFinished: false });
  draft.textOnArrival = draft.line.text;
  return true;
}
