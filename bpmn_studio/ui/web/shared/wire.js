// Calls to the server. Streamlit may merge or drop messages, so each one carries every call that still has no answer.

import { set, state } from "./state.js";

const RESEND_MS = 5000;
let waiting = new Map();
let resending;
let isDue = false;
let visit;

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export function newId() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function call(name, values = {}, { goesFirst = false } = {}) {
  return new Promise((resolve, reject) => {
    const id = newId();
    const entry = [id, { message: { id, name, values, language: state.language }, resolve, reject }];
    waiting = new Map(goesFirst ? [entry, ...waiting] : [...waiting, entry]);
    sendSoon();
  });
}

/** Not by a timer, which would wait for the browser to draw a frame first. */
function sendSoon() {
  if (!isDue) queueMicrotask(() => send(false));
  isDue = true;
}

function send(isRepeat) {
  isDue = false;
  clearTimeout(resending);
  if (!waiting.size) return;
  if (isRepeat && !state.isStalled) set({ isStalled: true });
  window.studioSocket?.send({ visit, calls: [...waiting.values()].map((entry) => entry.message) });
  resending = setTimeout(send, RESEND_MS, true);
}

export function listen(onNews) {
  const receive = () => {
    const { replies, ...news } = window.studioSocket.data;
    // A server that has been restarted never got what was sent meanwhile.
    if (state.isStalled) set({ isStalled: false });
    const isNewVisit = news.visit !== visit;
    if (isNewVisit) sendSoon();
    visit = news.visit;
    onNews(news, isNewVisit);
    for (const [id, reply] of Object.entries(replies)) {
      const entry = waiting.get(id);
      waiting.delete(id);
      if (reply.error) entry?.reject(new Refusal(reply.error));
      else entry?.resolve(reply.value);
    }
  };
  window.addEventListener("studio-socket", receive);
  if (window.studioSocket) receive();
}
