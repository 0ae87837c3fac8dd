// @ts-check
// The list under the caret: the roles that are known, what "/" offers, and the steps to go to.

import { addAfter } from "./adding.js";
import { redraw } from "./draft.js";
import { become } from "./kinds.js";
import { hasChildren, isInFlow, keyOf, landingOf, newLine } from "./lines.js";
import { folded } from "./phrases.js";
import { state } from "../shared/state.js";
import { t } from "../shared/words.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */
/** @typedef {{ label: string, note?: string, choose: () => void }} Option */
/** @typedef {{ options: Option[], active: number, isTakenByEnter: boolean }} Suggestions */

/** @type {Record<string, [string, Partial<Line>?]>} */
const COMMANDS = {
  parallel: ["parallel"],
  go_to: ["go_to"],
  deadline: ["handler", { variant: "timer", interrupts: true }],
  reminder: ["handler", { variant: "timer" }],
  failure: ["handler", { variant: "error", interrupts: true }],
  wait: ["wait", { variant: "message" }],
  phase: ["phase"],
  end: ["end"],
  decision: ["decision"],
  one_or_more: ["decision", { variant: "inclusive" }],
  automatic: ["step", { variant: "service" }],
};

/** What the user has done to the list, which holds until the line changes. */
let browsing = { line: /** @type {Line} */ (null), active: 0, isBrowsed: false, isClosed: false, showsRoles: false };

/** @type {(draft: Draft, changes: Partial<typeof browsing>) => void} */
export function browse(draft, changes) {
  browsing = { ...browsed(draft), ...changes };
  redraw();
}

/** @param {Draft} draft */
function browsed({ line }) {
  return browsing.line === line ? browsing : { line, active: 0, isBrowsed: false, isClosed: false, showsRoles: false };
}

/** @type {{ process: unknown, roles: string[] }} */
let drawn = { process: null, roles: [] };

/** Lanes with no step yet, and outside parties. */
function rolesDrawn() {
  const { process } = state;
  const isRole = (/** @type {any} */ { family, is_outside, origin }) => (family === "lane" && origin !== "assumed") || is_outside;
  if (drawn.process !== process) drawn = { process, roles: Object.values(process?.elements ?? {}).filter(isRole).map(({ label }) => label) };
  return drawn.roles;
}

/** @param {Draft} draft */
export function knownRoles({ lines }) {
  const names = [...new Set([...lines.map(({ role }) => role), ...rolesDrawn()])].filter(Boolean);
  return [...new Map(names.reverse().map((name) => [folded(name), name])).values()].reverse();
}

/**
 * The steps with the diagram's numbers. One that is not drawn yet counts on from the step above it.
 * @param {Draft} draft
 */
export function numbered({ lines }) {
  let last = 0;
  return lines.filter(({ id, kind, text }) => (kind === "step" || kind === "phase") && (text || state.process?.elements[id])).map((line) => ({ line, number: (last = state.process?.elements[line.id]?.number ?? last + 1) }));
}

/** @type {(line: Line, number?: number) => string} */
export const nameOfLine = (line, number) => `${number ? `${number}. ` : ""}${line.text || t(`outline.kind.${line.kind}`)}`;

/** @type {(draft: Draft) => Suggestions} Null if there are none. */
export function suggestions(draft) {
  const { line } = draft;
  const { active, isBrowsed, isClosed, showsRoles } = browsed(draft);
  if (!line || isClosed || draft.anchor) return null;
  const isCommand = line.text.startsWith("/") && !draft.textOnArrival && line.kind === "step" && !hasChildren(draft.lines, draft.index);
  const options = showsRoles ? allRoles(draft) : isCommand ? commands(draft) : line.kind === "go_to" ? targets(draft) : matchingRoles(draft);
  // A step may begin as a role does, so only Tab takes a role that was not picked with the arrows.
  return options.length ? { options, active: Math.min(active, options.length - 1), isTakenByEnter: isBrowsed || showsRoles || isCommand || line.kind === "go_to" } : null;
}

/** Whether the line's words are only a way to a suggestion so far. */
export function isHalfChosen(/** @type {Draft} */ draft) {
  return draft.line?.kind === "step" && !draft.textOnArrival && !browsed(draft).showsRoles && Boolean(suggestions(draft));
}

/** @type {(draft: Draft, role: string, text: string) => void} */
function setRole(draft, role, text) {
  const line = { ...draft.line, role, text };
  draft.edit(draft.lines.with(draft.index, line), { focus: line, isFinished: Boolean(text) });
}

/** @type {(draft: Draft) => Option[]} */
function allRoles(draft) {
  const option = (/** @type {string} */ role) => ({ label: role ?? t("outline.nobody"), choose: () => setRole(draft, role, draft.line.text) });
  return [...knownRoles(draft), undefined].map(option);
}

/** @type {(draft: Draft) => Option[]} */
function matchingRoles(draft) {
  const { kind, text } = draft.line;
  if (kind !== "step" || draft.textOnArrival || !text.trim()) return [];
  const typed = folded(text) + (text.endsWith(" ") ? " " : "");
  const roles = knownRoles(draft).filter((role) => folded(role).startsWith(typed));
  return roles.map((role) => ({ label: role, note: "Tab", choose: () => setRole(draft, role, "") }));
}

/** @type {(draft: Draft) => Option[]} */
function commands(draft) {
  const typed = folded(draft.line.text.slice(1));
  const all = Object.entries(COMMANDS).map(([name, [kind, fields]]) => ({ name, label: t(`outline.command.${name}`), note: t(`outline.command_note.${name}`), choose: () => obey(draft, kind, fields) }));
  const role = { name: "role", label: t("outline.command.role"), note: t("outline.command_note.role"), choose: () => chooseRole(draft) };
  const rank = (/** @type {typeof role} */ { name, label, note }) => [folded(label).startsWith(typed), name.startsWith(typed), ` ${folded(`${label} ${note}`)}`.includes(` ${typed}`)].indexOf(true);
  return [...all, role].filter((option) => rank(option) >= 0).sort((one, other) => rank(one) - rank(other));
}

/**
 * The command's letters go first, so that they do not stay as a step if it cannot be done here.
 * @type {(draft: Draft, kind: string, fields?: Partial<Line>) => void}
 */
function obey(draft, kind, fields) {
  setRole(draft, draft.line.role, "");
  become(draft, kind, fields);
}

/** @param {Draft} draft */
function chooseRole(draft) {
  setRole(draft, draft.line.role, "");
  browse(draft, { showsRoles: true });
}

/** @type {(draft: Draft) => Option[]} The nearest step above comes first, since most jumps go back a little. */
function targets(draft) {
  const { lines, line, index } = draft;
  if (line.target && !line.text) return [];
  const numbers = new Map(numbered(draft).map((step) => [step.line, step.number]));
  const typed = folded(line.text);
  const isFit = (/** @type {Line} */ each) => (/^\d+$/.test(typed) ? String(numbers.get(each)).startsWith(typed) : folded(nameOfLine(each)).includes(typed));
  const found = [...lines.slice(0, index).reverse(), ...lines.slice(index + 1)].filter((each) => isInFlow(each) && !["start", "go_to", "gap"].includes(each.kind) && (each.text || draft.isSaved(each)) && isFit(each));
  const choose = (/** @type {string} */ target) => {
    draft.edit(lines.with(index, { ...line, id: newLine("go_to", 0).id, key: keyOf(line), target, text: "" }), { isFinished: Boolean(line.target) });
    if (!line.target) addAfter(draft);
  };
  const exactFirst = found.toSorted((one, other) => Number(String(numbers.get(other)) === typed) - Number(String(numbers.get(one)) === typed));
  return exactFirst.slice(0, 50).map((each) => ({ label: nameOfLine(each, numbers.get(each)), choose: () => choose(landingOf(lines, lines.indexOf(each)).id) }));
}
