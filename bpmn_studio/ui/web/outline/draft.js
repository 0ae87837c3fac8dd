// @ts-check
// The lines as they stand on the screen, ahead of the server. The browser keeps them through a reload.

import { hasChildren, keyOf, newLine } from "./lines.js";
import { forget, recall, remember, state } from "../shared/state.js";

/** @typedef {import("./lines.js").Line} Line */
/** @typedef {{ version: string, lines: Line[] }} Saved The lines that are in the process, and the server's name for it. */

/** @type {Set<(draft: Draft, isFinished: boolean) => void>} */
const editListeners = new Set();
let repaint = () => {};
let isDue = false;

export class Draft {
  /** @type {Line[]} */
  lines = [];
  /** @type {Saved} Null until the server has told it. */
  saved = null;
  /** @type {Saved} What a turn that is under way will make of `saved`. */
  sending = null;
  isUnsaved = false;
  /** How often the lines have changed other than by typing. A copy from before that must not be saved. */
  rewrites = 0;
  /** Whether the outline was in sight, and is to be again after a reload. */
  isOpen = false;
  /** The key of the line with the caret. */
  at = "";
  /** @type {number} Null while the keyboard is elsewhere. */
  caret = null;
  /** @type {number} Where the caret is to be put when the lines are next drawn. */
  wantedCaret = null;
  /** The text of the caret's line when the caret came to it. */
  textOnArrival = "";
  /** @type {string} The other end of a selection of lines. */
  anchor = null;
  /** @type {{ lines: Line[], at: string, caret: number, after: Line[] }} What Backspace restores, just after words became a role or a kind. */
  asTyped = null;
  /** @type {Record<string, string>} */
  refusals = {};
  /** @type {Record<string, string>} */
  notes = {};
  hint = "";
  /** @type {{ consent?: string }} Set while a refused line, or a question to the user, keeps all lines from being saved. */
  held = null;
  /** @type {Line[]} The latest lines that were not held. */
  lastGood = null;
  hasConsented = false;
  /** @type {string} */
  problem = null;

  /** @param {string} interview Null on the first page, until there is something to save. */
  constructor(interview) {
    this.interview = interview;
    const kept = recall(this.name, "sessionStorage") ?? recall(this.name);
    if (kept) Object.assign(this, kept, { wantedCaret: kept.caret, isOpen: kept.isOpen || kept.isUnsaved });
    else if (!interview) this.adopt({ version: "", lines: [] }, []);
  }

  get name() {
    return `outline.${this.interview ?? "new"}`;
  }

  get index() {
    return this.lines.findIndex((line) => keyOf(line) === this.at);
  }

  get line() {
    return this.lines[this.index];
  }

  /** @param {Line} line */
  isSaved(line) {
    return this.saved.lines.some(({ id }) => id === line.id);
  }

  /**
   * An empty process gets its frame, and a line to type in.
   * @param {Saved} saved
   * @param {Line[]} lines
   */
  adopt(saved, lines) {
    const earlier = this.lines.slice(0, this.index + 1).map(keyOf);
    const isBare = !saved.lines.length && lines[0]?.kind !== "start";
    const body = isBare && !lines.length ? [newLine("step", 0)] : lines;
    this.saved = saved;
    this.rewrites += 1;
    this.lines = isBare ? [newLine("start", 0, { is_assumed: true }), ...body, newLine("end", 0, { is_assumed: true })] : lines;
    const keys = new Set(this.lines.map(keyOf));
    if (keys.has(this.at)) return;
    const selected = this.lines.find(({ id }) => id === state.selection.at(-1));
    const lastStep = this.lines.findLast(({ kind }) => kind === "step");
    this.at = (!isBare && earlier.findLast((key) => keys.has(key))) || keyOf(selected ?? lastStep ?? this.lines[0]);
    Object.assign(this, { anchor: null, textOnArrival: this.line.text, wantedCaret: (this.wantedCaret ?? this.caret) === null ? null : Infinity });
  }

  /**
   * @param {Line[]} lines
   * @param {{ focus?: Line, caret?: number, isFinished?: boolean }} how `isFinished` unless a line is half typed.
   */
  edit(lines, { focus, caret = Infinity, isFinished = true } = {}) {
    const [was, is] = [this.line, lines.find((line) => keyOf(line) === this.at)];
    // A line that becomes another kind is a new element, which takes over the jumps to it.
    if (was && is && was.id !== is.id) lines = lines.map((line) => (line.target === was.id ? { ...line, target: is.id } : line));
    Object.assign(this, { lines, isUnsaved: true, hint: "" });
    if (focus) this.goTo(focus, caret);
    for (const listener of editListeners) listener(this, isFinished);
    redraw();
  }

  /**
   * A new line that is left empty goes.
   * @param {Line} line
   * @param {number} caret Null if the browser has placed it.
   */
  goTo(line, caret) {
    if (keyOf(line) !== this.at) {
      const { index, lines } = this;
      const left = lines[index];
      const isEmpty = left && ["", "/"].includes(left.text) && !left.target && !["start", "end", "parallel"].includes(left.kind) && !hasChildren(lines, index);
      if (isEmpty && lines.length > 3 && !this.isSaved(left)) this.lines = lines.toSpliced(index, 1);
      Object.assign(this, { at: keyOf(line), textOnArrival: line.text, anchor: null, hint: "" });
    }
    this.wantedCaret = caret;
  }

  /** Goes back to before the change that is held. */
  retreat() {
    this.adopt(this.saved, this.lastGood ?? this.saved.lines);
    this.textOnArrival = this.line.text;
    this.edit(this.lines.slice(), { focus: this.line });
  }

  /** @param {string} hint Why a key did nothing. */
  decline(hint) {
    this.hint = hint;
    redraw();
  }

  /** Only what is unsaved outlasts the tab. */
  keep() {
    const { lines, saved, sending, isUnsaved, isOpen, at, caret, textOnArrival } = this;
    if (!saved) return;
    const kept = { lines, saved, sending, isUnsaved, isOpen, at, caret, textOnArrival };
    remember(this.name, kept, "sessionStorage");
    const ids = new Set(saved.lines.map(({ id }) => id));
    if (this.interview && (isUnsaved || lines.some(({ id, text }) => text && !ids.has(id)))) remember(this.name, kept);
    else forget(this.name);
  }
}

/** @type {Draft} */
let current = null;

/** The open interview's. */
export function draft() {
  const { interview } = state.route;
  if (current?.interview === null && interview && state.isNew) {
    forget(current.name, "sessionStorage");
    current.interview = interview;
    current.keep();
  }
  if (current?.interview !== (interview ?? null)) {
    current?.keep();
    current = new Draft(interview ?? null);
  }
  return current;
}

/** @param {(draft: Draft, isFinished: boolean) => void} listener */
export function onEdit(listener) {
  editListeners.add(listener);
}

/** @param {() => void} painter */
export function paintWith(painter) {
  repaint = painter;
}

/** Once for all that a key has changed, and before the next key. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    repaint();
  });
}

addEventListener("pagehide", () => current?.keep());
