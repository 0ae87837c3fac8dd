// @ts-check
// What each key does in a line.

import { addAfter, addBefore } from "./adding.js";
import { deleteEmptyLine, deleteLines } from "./deleting.js";
import { redraw } from "./draft.js";
import { keyOf } from "./lines.js";
import { indent, outdent, shift } from "./moving.js";
import { save } from "./saving.js";
import { selectedRange, shareSelection } from "./selecting.js";
import { may, state } from "../shared/state.js";
import { browse, suggestions } from "./suggestions.js";
import { act, isBusy } from "../shared/turns.js";
import { finishLine, takeBack, type } from "./typing.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {(draft: Draft, event: KeyboardEvent, field: HTMLTextAreaElement) => boolean} Keys Whether the key was dealt with. */

/** @type {{ lines: Draft["lines"], text: string }} The words that an undo took out of a line, for a redo. */
let undone = null;

/** @type {(draft: Draft, event: KeyboardEvent) => void} */
export function press(draft, event) {
  const field = /** @type {HTMLTextAreaElement} */ (event.target);
  if (event.isComposing || field.localName !== "textarea") return;
  draft.caret = field.selectionStart;
  const handlers = may("edit") ? [inSuggestions, inHistory, editing, walking] : [walking];
  if (!handlers.some((keys) => keys(draft, event, field))) return;
  event.preventDefault();
  event.stopPropagation();
  redraw();
  if (draft.caret !== null) shareSelection(draft);
}

/** @type {Keys} */
function inSuggestions(draft, { key, shiftKey, altKey }) {
  const offered = suggestions(draft);
  if (!offered || shiftKey || altKey) return false;
  const { options, active, isTakenByEnter } = offered;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) browse(draft, { active: (active + step + options.length) % options.length, isBrowsed: true });
  else if (key === "Escape") browse(draft, { isClosed: true });
  else if (key === "Tab" || (key === "Enter" && isTakenByEnter)) options[active].choose();
  else return false;
  return true;
}

/**
 * While a line's words are being changed, undo takes back just that. Otherwise it takes back the last burst.
 * @type {Keys}
 */
function inHistory(draft, { key, ctrlKey, metaKey, shiftKey, altKey, repeat }) {
  const kind = (ctrlKey || metaKey) && !altKey && { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  if (!kind) return false;
  const { text } = draft.line;
  const isPossible = state.view && (state.view[`can_${kind}`] || (kind === "undo" && (draft.isUnsaved || isBusy())));
  if (kind === "undo" && draft.isUnsaved && text !== draft.textOnArrival) {
    retype(draft, draft.textOnArrival);
    undone = { lines: draft.lines, text };
  } else if (kind === "redo" && undone?.lines === draft.lines) retype(draft, undone.text);
  else if (kind === "undo" && draft.held) draft.retreat();
  else if (isPossible && !repeat) act({ kind });
  return true;
}

/** @type {(draft: Draft, text: string) => void} */
function retype(draft, text) {
  type(draft, text, text.length, false);
  draft.wantedCaret = Infinity;
}

/** @type {Keys} */
function editing(draft, { key, shiftKey, altKey, ctrlKey, metaKey, repeat }, { selectionStart, selectionEnd, value }) {
  if (key === "Enter" && (ctrlKey || metaKey)) pressButton(draft);
  else if (key === "Enter") {
    draft.anchor = null;
    if (selectionEnd === 0 && value && !draft.line.former) addBefore(draft);
    else if (!finishLine(draft)) addAfter(draft);
  } else if (key === "Tab" && !ctrlKey && !altKey && !metaKey) (shiftKey ? outdent : indent)(draft);
  else if (altKey && (key === "ArrowUp" || key === "ArrowDown")) shift(draft, key === "ArrowDown");
  else if (key !== "Backspace" && key !== "Delete") return false;
  else if (draft.anchor) repeat || deleteLines(draft, selectedRange(draft));
  else if (key === "Backspace" && selectionStart === selectionEnd && takeBack(draft)) return true;
  // A key that is held down stops at the start of its line.
  else if (!value) repeat || deleteEmptyLine(draft);
  else return false;
  return true;
}

/** The line's own button: who does a step, or whether a deadline stops it. */
export function pressButton(/** @type {Draft} */ draft) {
  const { lines, index, line } = draft;
  if (line.kind === "step") browse(draft, { showsRoles: true, isClosed: false });
  else if (line.kind === "handler" && !["error", "compensation"].includes(line.variant)) draft.edit(lines.with(index, { ...line, interrupts: !line.interrupts }));
}

/** @type {Keys} */
function walking(draft, { key, shiftKey, ctrlKey, metaKey, altKey }, { selectionStart, selectionEnd, value }) {
  const { lines, index, at, anchor } = draft;
  const isCommand = (ctrlKey || metaKey) && !altKey;
  if (key === "Escape") {
    if (anchor) draft.anchor = null;
    else (document.getElementById("tab-steps") ?? document.getElementById("message")).focus();
    if (!anchor) save(draft);
    return Boolean(anchor);
  }
  if (isCommand && key.toLowerCase() === "a" && selectionEnd - selectionStart === value.length) {
    draft.goTo(lines.at(-1), Infinity);
    draft.anchor = keyOf(lines[0]);
    return true;
  }
  const isPlain = !isCommand && !altKey && !shiftKey && selectionStart === selectionEnd;
  const leavesLeft = key === "ArrowLeft" && isPlain && selectionStart === 0;
  const leavesRight = key === "ArrowRight" && isPlain && selectionStart === value.length;
  const far = isCommand && { Home: -index, End: lines.length }[key];
  const step = far || (!altKey && { ArrowUp: -1, ArrowDown: 1, PageUp: -12, PageDown: 12 }[key]) || Number(leavesRight) - Number(leavesLeft);
  if (!step) return false;
  const next = lines[Math.max(0, Math.min(lines.length - 1, index + step))];
  // The first Shift+arrow selects the line itself.
  if (!shiftKey || anchor || far) draft.goTo(next, leavesRight ? 0 : Infinity);
  draft.anchor = shiftKey ? (anchor ?? at) : null;
  return true;
}
