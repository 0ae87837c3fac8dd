// @ts-check
// The few words that make a line something other than a step. Those of both languages always work.

import { inEveryLanguage } from "../shared/words.js";

const ROLE_WORDS = 5;
const ARROW = /\s*(?:→|->|=>)\s*(?!.*(?:→|->|=>))/;

export const folded = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** @type {(name: string, text: string) => RegExpMatchArray} */
function matching(name, text) {
  return folded(text).match(new RegExp(`^(?:${inEveryLanguage(`outline.words.${name}`).join("|")})[.:]?$`));
}

export const isQuestion = (/** @type {string} */ text) => /\S\s*\?\s*$/.test(text);
export const isAnswer = (/** @type {string} */ text) => Boolean(matching("answer", text));
export const isAlongside = (/** @type {string} */ text) => Boolean(matching("alongside", text));

/**
 * What a whole line says, if it is only such words.
 * @param {string} text
 * @returns {{ kind: string, number?: number }}
 */
export function wholeLine(text) {
  const jump = matching("go_to", text);
  if (jump) return { kind: "go_to", number: Number(jump.findLast(Boolean)) };
  const kind = ["end", "parallel"].find((name) => matching(name, text));
  return kind && { kind };
}

/**
 * What the words before a colon say. A deadline keeps them as its text.
 * @param {string} words
 * @returns {{ kind: string, role?: string, text?: string, variant?: string }}
 */
export function opening(words) {
  if (matching("deadline", words)) return { kind: "handler", variant: "timer", text: words.trim() };
  const kind = ["wait", "phase", "end"].find((name) => matching(name, words));
  if (kind) return { kind };
  const isName = /\p{L}/u.test(words) && words.trim().split(/\s+/).length <= ROLE_WORDS;
  return isName ? { kind: "step", role: words.trim() } : null;
}

/** A wait is for a time if its words give one. */
export const triggerOf = (/** @type {string} */ text) => (matching("time", text) ? "timer" : "message");

/** "Return it → end" as its two lines. */
export function splitAtArrow(/** @type {string} */ text) {
  const [head, tail] = text.split(ARROW);
  return tail && wholeLine(tail) && wholeLine(tail).kind !== "parallel" ? [head, tail] : null;
}

/** @type {(text: string) => [string, string] | null} */
export function splitAtColon(text) {
  const found = text.match(/^(.*?):(?:\s+|$)(.*)$/);
  return found && [found[1], found[2]];
}
