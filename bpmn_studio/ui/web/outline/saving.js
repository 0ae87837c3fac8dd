// @ts-check
// The diagram follows each finished line as a sketch, which stores nothing. When typing stops, all of it is one turn.

import { bringIntoView } from "../canvas/canvas.js";
import { draft as openDraft, onEdit, redraw } from "./draft.js";
import { rebased } from "./rebasing.js";
import { may, set, state } from "../shared/state.js";
import { isHalfChosen } from "./suggestions.js";
import { beforeEachAction, create, look, request } from "../shared/turns.js";
import { call } from "../shared/wire.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */
/** @typedef {{ lines: Line[], base: string, reply: any }} Sketch */

const KEEP_MS = 200;
const PAUSE_MS = 800;
const BURST_MS = 4000;
// A diagram this large takes several frames to draw, so it waits for a pause in the typing.
const MANY_LINES = 120;

/** @type {Record<string, number>} */
const timers = {};
/** @type {WeakMap<Draft, Sketch>} The latest that was not refused as a whole. */
const sketches = new WeakMap();
/** @type {WeakMap<Draft, number>} */
const followedTurns = new WeakMap();
/** @type {Line[]} */
let offered = null;
let turnsUnderWay = 0;
let isSketchWaiting = false;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @type {(name: string, delay: number, work: () => void) => void} */
function later(name, delay, work) {
  clearTimeout(timers[name]);
  timers[name] = setTimeout(work, delay);
}

/**
 * One exchange at a time, since each starts from the version that the last one left.
 * @type {<T>(work: () => Promise<T>) => Promise<T>}
 */
function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** @type {(draft: Draft, isFinished: boolean) => void} */
function schedule(draft, isFinished) {
  later("keep", KEEP_MS, () => draft.keep());
  later("burst", BURST_MS, () => save(draft));
  clearTimeout(timers.sketch);
  if (isFinished && draft.lines.length < MANY_LINES) sketchSoon(draft);
  else later("sketch", PAUSE_MS, () => sketchSoon(draft));
}

/** @param {Draft} draft */
function sketchSoon(draft) {
  if (isSketchWaiting || turnsUnderWay || !may("edit")) return;
  isSketchWaiting = true;
  inTurn(async () => {
    isSketchWaiting = false;
    if (!turnsUnderWay) await sketch(draft, toSend(draft));
  }).catch((error) => report(draft, error));
}

/** The lines, less a command or a role that is still being chosen. */
function toSend(/** @type {Draft} */ draft) {
  return isHalfChosen(draft) && (draft.caret !== null || draft.line.text.startsWith("/")) ? draft.lines.with(draft.index, { ...draft.line, text: "" }) : draft.lines;
}

/** @type {(draft: Draft, lines: Line[]) => Promise<Sketch>} */
async function sketch(draft, lines) {
  const known = sketches.get(draft);
  if (known?.lines === lines && known.base === draft.saved.version) return known;
  // Asking for the open draft is what gives it the id of an interview that has just been made.
  if (!draft.interview && !openDraft().interview) {
    if (!lines.some(({ text }) => text.trim())) return null;
    await create();
    openDraft();
    await look();
  }
  const [typed, { version }] = [draft.lines, draft.saved];
  const saved = new Set(draft.saved.lines.map(({ id }) => id));
  const sent = lines.map((line) => ({ ...line, is_new: !saved.has(line.id) }));
  const reply = await call("sketch_outline", { interview: draft.interview, version, lines: sent, diagram: state.diagram, has_consented: draft.hasConsented });
  if (reply.newer) {
    adopt(draft, reply.newer);
    await look();
    return sketch(draft, toSend(draft));
  }
  Object.assign(draft, { refusals: reply.refusals, notes: reply.notes });
  if (draft.problem || draft.held || !reply.edits) set();
  Object.assign(draft, { problem: null, held: reply.edits ? null : { consent: reply.consent }, lastGood: reply.edits ? lines : draft.lastGood });
  if (reply.edits) {
    sketches.set(draft, { lines, base: version, reply });
    const wouldHoldUpTyping = lines.length >= MANY_LINES && draft.lines !== typed;
    if (draft.interview === state.view?.id && !wouldHoldUpTyping) show(reply.process, draft);
  }
  redraw();
  return sketches.get(draft)?.base === version ? sketches.get(draft) : null;
}

/** It keeps the key of the stored drawing, so that the server does not send that one again in its place. */
function show(/** @type {any} */ process, /** @type {Draft} */ draft) {
  const selection = state.selection.filter((id) => Object.hasOwn(process.elements, id));
  set({ process: { ...process, key: state.process?.key }, diagram: process.diagram, selection, scenario: null });
  const nearest = draft.lines.slice(0, draft.index + 1).findLast(({ id }) => process.elements[id]?.box);
  if (nearest) bringIntoView([nearest.id]);
}

/** Ends the burst. Whatever is asked for after this finds the lines in the process. */
export function save(draft = openDraft()) {
  clearTimeout(timers.burst);
  clearTimeout(timers.sketch);
  if (!draft.isUnsaved || draft.lines === offered || !may("edit")) return;
  if (!draft.interview && !draft.lines.some(({ text }) => text.trim())) return;
  const [lines, { rewrites }] = [toSend(draft), draft];
  /** @type {Sketch} */
  let outcome = null;
  offered = lines;
  turnsUnderWay += 1;
  const prepare = () =>
    inTurn(async () => {
      outcome = await sketch(draft, draft.rewrites === rewrites ? lines : toSend(draft));
      const pending = new Set(outcome?.reply.pending);
      draft.sending = outcome && { version: outcome.reply.version, lines: outcome.lines.filter(({ id }) => !pending.has(id)) };
      draft.keep();
      return outcome?.reply.edits.length > 0 && { kind: "edit", edits: outcome.reply.edits };
    });
  request({ kind: "edit", edits: [] }, { interview: draft.interview, prepare })
    .then(
      () => outcome && settle(draft, outcome),
      (error) => {
        offered = null;
        if (["stale_view", "busy"].includes(error.code)) later("burst", PAUSE_MS, () => save(draft));
        else report(draft, error);
      },
    )
    .finally(() => {
      turnsUnderWay -= 1;
      if (draft.isUnsaved && !draft.problem) sketchSoon(draft);
      if (draft.isUnsaved && draft.rewrites !== rewrites) later("burst", BURST_MS, () => save(draft));
      draft.keep();
      set();
    });
}

/** @type {(draft: Draft, outcome: Sketch) => void} */
function settle(draft, { lines, reply }) {
  const sent = new Set(lines);
  const respelt = (/** @type {Line} */ line) => (reply.respelt[line.id] && sent.has(line) ? { ...line, ...reply.respelt[line.id] } : line);
  draft.isUnsaved = draft.lines !== lines;
  draft.saved = { version: reply.version, lines: draft.sending.lines.map(respelt) };
  draft.sending = null;
  draft.hasConsented = false;
  if (Object.keys(reply.respelt).length) Object.assign(draft, { lines: draft.lines.map(respelt), rewrites: draft.rewrites + 1 });
  sketches.delete(draft);
}

/** @type {(draft: Draft, error: Error) => void} */
function report(draft, error) {
  draft.problem = error.message;
  set();
}

/** @type {(draft: Draft, told: { version: string, lines: Partial<Line>[] }) => void} */
function adopt(draft, { version, lines }) {
  const theirs = /** @type {Line[]} */ (lines.map((line) => ({ depth: 0, text: "", ...line })));
  // A reload came between a turn and its answer.
  if (draft.sending?.version === version) draft.saved = draft.sending;
  else draft.adopt({ version, lines: theirs }, draft.saved ? rebased(draft.saved.lines, draft.lines, theirs, draft.caret === null ? null : draft.at) : theirs);
  Object.assign(draft, { sending: null, held: null, lastGood: null, refusals: {}, notes: {} });
  sketches.delete(draft);
}

/**
 * Brings the lines up to the last turn. They stay as they were typed for as long as they say what the process does.
 * @param {Draft} draft
 */
export function follow(draft) {
  const { view } = state;
  if (!view || view.id !== draft.interview || turnsUnderWay || followedTurns.get(draft) === view.turn) return;
  const isFirst = !followedTurns.has(draft);
  followedTurns.set(draft, view.turn);
  inTurn(async () => {
    const told = !turnsUnderWay && (await call("outline", { interview: draft.interview, version: draft.saved?.version ?? null }));
    if (told) adopt(draft, told);
    if (told === false) followedTurns.set(draft, null);
    if (told || isFirst) {
      // Lines that are kept but not drawn need their reasons again.
      if (draft.isUnsaved || draft.lines.some((line) => line.text && !draft.isSaved(line))) draft.edit(draft.lines.slice());
      draft.keep();
      set();
    }
  }).catch((error) => report(draft, error));
}

onEdit(schedule);
beforeEachAction(() => state.route.page === "interview" && save());
document.addEventListener("visibilitychange", () => document.hidden && state.route.page === "interview" && save());
