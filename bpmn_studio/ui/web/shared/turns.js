// Sends the user's actions one at a time, and keeps the page at the interview's last finished turn.

import { writeAddress } from "./address.js";
import { complain } from "./controls.js";
import { nothingOpen, recall, remember, set, state } from "./state.js";
import { call, newId, Refusal } from "./wire.js";

const TRANSCRIPT_TURNS = 60;
const WATCH_MS = 4000;
let isSending = false;
let isLooking = false;
let creating = null;
let saveFirst = () => {};

export function isBusy() {
  return waitingHere().length > 0 || Boolean(state.view?.is_busy);
}

export function waitingHere() {
  return state.outbox.filter((entry) => entry.interview === state.route.interview);
}

/** For work that is on the screen but not saved: it must go first. */
export function beforeEachAction(work) {
  saveFirst = work;
}

/**
 * Resolves once the turn is finished, and rejects if it did not take effect.
 * `prepare` gives the action afresh when its time has come, or false if it is not needed after all.
 */
export function request(action, { id = newId(), interview = state.route.interview, withEmbedded = false, prepare = null } = {}) {
  if (!prepare) saveFirst();
  return new Promise((resolve, reject) => {
    setOutbox([...state.outbox, { id, interview, action, withEmbedded, prepare, resolve, reject }]);
    sendAll();
  });
}

export function act(action, how) {
  return request(action, how).catch(complain);
}

/** For a click that only makes sense on the page as it is drawn now. */
export function actNow(action) {
  if (!isBusy()) act(action);
}

export function edit(...edits) {
  return request({ kind: "edit", edits });
}

export function stop() {
  call("stop", { interview: state.route.interview }).catch(complain);
}

function setOutbox(outbox) {
  set({ outbox });
  const messages = outbox.filter(({ action }) => action.kind === "say").map(({ id, interview, action, withEmbedded }) => ({ id, interview, action, withEmbedded }));
  remember("outbox", messages, "sessionStorage");
}

/** Messages that a reload cut short. Each keeps its id, so one that did arrive counts once. */
export function unsentMessages() {
  return recall("outbox", "sessionStorage") ?? [];
}

async function sendAll() {
  if (isSending) return;
  isSending = true;
  while (state.outbox.length) {
    const entry = state.outbox[0];
    await send(entry).then(entry.resolve, entry.reject);
    setOutbox(state.outbox.slice(1));
    set({ progress: null });
  }
  isSending = false;
}

async function send(entry) {
  if (!entry.interview) await create();
  const prepared = entry.prepare ? await entry.prepare() : entry.action;
  if (!prepared) return;
  entry.action = prepared;
  const view = state.view?.id === entry.interview ? state.view : null;
  const seen = view?.turn ?? null;
  // The server keeps one unfinished action, so a click would replace a message that is waiting for its retry.
  const { action: left, in_transcript } = view?.unfinished ?? {};
  if (left?.text && !in_transcript && !view.is_busy && entry.action.kind !== "say") set({ rescued: left.text });
  let reply;
  do {
    const { id, interview, action, withEmbedded } = entry;
    reply = await call("act", { interview, action, request_id: id, seen_turn: seen, known: known(), with_embedded: withEmbedded });
    if (reply.progress) set({ progress: reply.progress });
  } while (reply.progress);
  absorb(reply);
  if (reply.refusal) throw Object.assign(new Refusal(reply.refusal), { isKept: reply.is_kept });
}

function known() {
  return { interview: state.view?.id, turn: state.view?.turn, drawing: state.process?.key, diagram: state.diagram };
}

function absorb({ view, turns, process, sources }) {
  if (view?.id !== state.route.interview || view.turn < state.view?.turn) return;
  const last = state.turns.at(-1)?.number ?? 0;
  const fresh = turns.filter((turn) => turn.number > last);
  if (fresh.length) {
    const kept = fresh[0].number === last + 1 ? state.turns : [];
    set({ turns: [...kept, ...fresh].slice(-TRANSCRIPT_TURNS), announcement: last ? fresh.at(-1).reply : "" });
  }
  if (process) {
    const scenario = process.hash === state.process?.hash ? state.scenario : null;
    set({ process, scenario, diagram: process.diagram, selection: state.selection.filter((id) => Object.hasOwn(process.elements, id)) });
  }
  const isNew = ({ turn, document }) => !state.sources.some((known) => known.turn === turn && known.document === document);
  const isKept = ({ document }) => !document || view.documents.some(({ id }) => id === document);
  set({ view, problem: null, sources: [...state.sources, ...sources.filter(isNew)].filter(isKept) });
}

export async function look() {
  const { interview } = state.route;
  if (!interview) return;
  isLooking = true;
  try {
    absorb(await call("look", { interview, known: known() }));
  } catch (error) {
    const isGone = !state.view || ["not_found", "forbidden"].includes(error.code);
    if (isGone && interview === state.route.interview) set({ ...nothingOpen(), problem: error.message });
  }
  isLooking = false;
  if (state.view?.is_busy && !isSending) setTimeout(watch, 400);
}

export async function showEarlier() {
  const { id } = state.view;
  const before = state.turns[0].number;
  const earlier = await call("earlier_turns", { interview: id, before });
  if (state.view?.id === id && state.turns[0].number === before) set({ turns: [...earlier, ...state.turns] });
}

/** Nothing is stored until the user does something. Then the empty page becomes that interview's. */
export function create(name = "") {
  creating ??= call("create", { name })
    .then((interview) => {
      for (const entry of state.outbox) entry.interview ??= interview;
      setOutbox(state.outbox);
      if (!state.route.interview) set({ route: { ...state.route, interview }, isNew: true });
      writeAddress(state.route);
      return interview;
    })
    .finally(() => (creating = null));
  return creating;
}

function watch() {
  if (!document.hidden && !isLooking && !isSending) look();
}

/** Another tab or another person may take a turn. */
export function keepWatching() {
  setInterval(watch, WATCH_MS);
  document.addEventListener("visibilitychange", watch);
}
