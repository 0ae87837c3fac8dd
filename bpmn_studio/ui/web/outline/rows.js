// @ts-check
// Draws the lines. A row whose looks have not changed is the same description again, which costs nothing to patch.

import { h } from "../shared/dom.js";
import { dropSlot } from "./dragging.js";
import { icon } from "../shared/icons.js";
import { hasChildren, isFixed, keyOf } from "./lines.js";
import { selectedRange } from "./selecting.js";
import { may, state } from "../shared/state.js";
import { nameOfLine, numbered, suggestions } from "./suggestions.js";
import { t } from "../shared/words.js";

/** @typedef {import("./lines.js").Line} Line */
/** @typedef {Record<string, any>} Looks All that a row shows besides its line. */

/** @type {Record<string, string>} */
const SIGNS = { start: "unmet", end: "stop", decision: "diamond", parallel: "add", join: "add", go_to: "undo", pool: "people", branch: "turn" };
/** @type {Record<string, string>} The names of the fixed words, by kind and variant or else by kind. */
const LEADS = {
  ...Object.fromEntries(["start", "end", "parallel", "phase", "wait", "go_to", "join"].map((kind) => [kind, kind])),
  "decision inclusive": "inclusive",
  "decision event": "race",
  "join parallel": "join_all",
};
/** @type {WeakMap<Line, { looks: Looks, row: any }>} */
const drawn = new WeakMap();
let last = { lines: /** @type {Line[]} */ ([]), rows: /** @type {any[]} */ ([]), isMarked: false };

/**
 * Only the caret's line and those `awake` have a field. With hundreds of fields, a browser is slow to focus any.
 * @param {import("./draft.js").Draft} draft
 * @param {string[]} awake
 */
export function rows(draft, awake) {
  const { lines, index, line } = draft;
  const offered = draft.caret !== null && may("edit") && suggestions(draft);
  const looks = isOnlyTyping(draft) && drawn.get(last.lines[index]).looks;
  if (looks) drawn.set(line, { looks, row: row(line, looks, null) });
  const plain = looks ? last.rows.with(index, drawn.get(line).row) : allRows(draft, awake);
  last = { lines, rows: plain, isMarked: Boolean(draft.anchor || draft.hint) };
  return offered ? plain.with(index, row(line, drawn.get(line).looks, offered)) : plain;
}

/** Whether all that has changed is some of the words of the caret's line, on which no other row depends much. */
function isOnlyTyping(/** @type {import("./draft.js").Draft} */ { lines, index, line }) {
  const before = last.lines[index];
  if (last.isMarked || last.lines.length !== lines.length || !before.text || !line.text || before.text === line.text) return false;
  const isAlike = before.id === line.id && before.role === line.role && before.depth === line.depth && drawn.get(before).looks.isCurrent;
  return isAlike && lines.every((each, at) => at === index || each === last.lines[at]);
}

/** @type {(draft: import("./draft.js").Draft, awake: string[]) => any[]} */
function allRows(draft, awake) {
  const { lines, at, anchor } = draft;
  const numbers = new Map(numbered(draft).map(({ line, number }) => [line.id, number]));
  const { from, to } = anchor ? selectedRange(draft) : { from: 0, to: 0 };
  const selection = new Set(state.selection);
  const goals = new Map(lines.map((line) => [line.id, line]));
  const mayEdit = may("edit");
  /** @type {Line[]} */
  const around = [];
  /** @type {string} */
  let role;
  return lines.map((line, index) => {
    around[line.depth] = line;
    const isCurrent = keyOf(line) === at;
    const goal = line.target && goals.get(line.target);
    const looks = {
      number: numbers.get(line.id),
      isCurrent,
      hasField: isCurrent || awake.includes(keyOf(line)),
      isSelected: index >= from && index < to,
      isChosen: selection.has(line.id),
      isCarried: line.kind === "step" && line.role === role,
      isAssumed: state.process?.elements[line.id]?.origin === "assumed",
      isFixed: ["start", "end", "pool"].includes(line.kind) && isFixed(lines, index),
      isStrand: line.kind === "branch" && (around[line.depth - 1]?.kind === "parallel" || around[line.depth - 1]?.variant === "event"),
      isEmpty: line.kind === "branch" && Boolean(line.text || !isCurrent) && !hasChildren(lines, index),
      goal: goal && nameOfLine(goal, numbers.get(goal.id)),
      refusal: draft.refusals[line.id],
      note: (isCurrent && draft.hint) || (!(isCurrent && draft.caret !== null && !line.text) && draft.notes[line.id]),
      drop: dropSlot?.at === index ? dropSlot.depth : null,
      mayEdit,
      language: state.language,
    };
    if (line.kind === "step") role = line.role;
    if (!isSame(looks, drawn.get(line)?.looks)) drawn.set(line, { looks, row: row(line, looks, null) });
    return drawn.get(line).row;
  });
}

/** @type {(looks: Looks, before?: Looks) => boolean} */
function isSame(looks, before) {
  for (const name in looks) if (!before || looks[name] !== before[name]) return false;
  return true;
}

/** @type {(line: Line, looks: Looks, offered: import("./suggestions.js").Suggestions) => any} */
function row(line, looks, offered) {
  const { number, isCurrent, refusal, note, mayEdit } = looks;
  const remark = refusal || note;
  const states = { current: isCurrent, selected: looks.isSelected, chosen: looks.isChosen, assumed: looks.isAssumed, refused: refusal, strand: looks.isStrand, empty: looks.isEmpty };
  const classes = [line.kind, ...Object.keys(states).filter((name) => states[/** @type {keyof typeof states} */ (name)])].map((name) => `is-${name}`);
  const lead = leadOf(line, looks);
  const placeholder = placeholderOf(line, looks);
  const field = {
    rows: 1,
    tabindex: isCurrent ? 0 : -1,
    readonly: !mayEdit || ["gap", "pool"].includes(line.kind),
    placeholder,
    lang: state.view?.language,
    "aria-label": [t(`outline.kind.${line.kind}`), number, line.kind === "step" && line.role, lead, looks.goal, looks.isEmpty && t("outline.goes_on")].filter(Boolean).join(" "),
    "aria-describedby": remark ? `remark-${line.id.replace(/\s/g, "")}` : isCurrent ? "outline-help" : null,
    "aria-invalid": refusal ? true : null,
    "aria-autocomplete": offered ? "list" : null,
    "aria-controls": offered ? "outline-options" : null,
    "aria-activedescendant": offered ? `outline-option-${offered.active}` : null,
  };
  return h(
    "div.line",
    { key: keyOf(line), "data-key": keyOf(line), role: "listitem", class: classes.join(" "), style: `--depth: ${line.depth}`, "aria-level": line.depth + 1 },
    looks.drop !== null && h("span.landing", { style: `--depth: ${looks.drop}` }),
    h("span.handle", { "aria-hidden": true, title: mayEdit && !looks.isFixed && t("outline.drag") }, number ?? (signOf(line) && icon(signOf(line)))),
    h(
      "div.words-of-line",
      line.kind === "step" && (line.role || line.text) && chip("role", line.role ?? t("outline.who"), t("outline.change_role"), mayEdit, { class: looks.isCarried || !line.role ? "carried" : null }),
      lead && h("span.lead-in", lead),
      looks.goal && h("span.goal", looks.goal),
      h("span.growing", h("span", { class: !line.text && "prompt", "aria-hidden": looks.hasField }, line.text || placeholder, " "), looks.hasField && h("textarea", field, line.text)),
      line.kind === "handler" && line.variant !== "compensation" && chip("interrupts", t(line.interrupts ? "outline.stops_step" : "outline.step_goes_on"), t("outline.switch_interrupts"), mayEdit && line.variant !== "error"),
      looks.isEmpty && h("span.tag.goes-on", t("outline.goes_on")),
      line.is_unjoined && h("span.tag", t("outline.unjoined")),
      remark && h("p.remark", { id: `remark-${line.id.replace(/\s/g, "")}`, role: refusal ? "alert" : "status" }, remark),
    ),
    mayEdit && !looks.isFixed && h("button.icon-button.remove", { type: "button", tabindex: -1, "data-does": "delete", title: t("outline.delete"), "aria-label": t("outline.delete") }, icon("close")),
    offered && options(offered),
  );
}

/** @type {(does: string, label: string, title: string, isEnabled: boolean, props?: object) => unknown} */
function chip(does, label, title, isEnabled, props = {}) {
  return isEnabled ? h(`button.tag.${does}`, { type: "button", tabindex: -1, "data-does": does, title, "aria-keyshortcuts": "Control+Enter", ...props }, label) : h(`span.tag.${does}`, props, label);
}

/** The fixed words in front of a line's own. */
function leadOf(/** @type {Line} */ { kind, variant = "", awaits, text }, /** @type {Looks} */ { isStrand }) {
  const own = kind === "branch" ? isStrand && !text && kind : variant.startsWith("throw") ? "event" : (LEADS[`${kind} ${variant}`] ?? LEADS[kind]);
  return [awaits && kind !== "join" && "join_all", own].filter(Boolean).map((name) => t(`outline.lead.${name}`)).join(", ");
}

function placeholderOf(/** @type {Line} */ { kind, variant, target, role }, /** @type {Looks} */ { isStrand, isEmpty, isAssumed, isCurrent, isFixed, mayEdit }) {
  if (kind === "gap") return t("outline.prompt.gap");
  const needsNoWords = isStrand || isEmpty || target || variant === "event" || ["parallel", "join", "pool"].includes(kind);
  // What a file left unnamed is not asked about on every line.
  if (!mayEdit || needsNoWords || !(isCurrent || isAssumed || isFixed || kind === "step")) return "";
  return t(`outline.prompt.${kind === "handler" && variant !== "timer" ? "failure" : kind === "step" && role ? "step_of_role" : kind}`);
}

function signOf(/** @type {Line} */ { kind, variant = "" }) {
  if (kind !== "wait" && kind !== "handler") return SIGNS[kind];
  return variant === "timer" ? "clock" : variant.endsWith("message") ? "letter" : variant === "error" ? "alert" : "unmet";
}

/** @param {import("./suggestions.js").Suggestions} offered */
function options({ options: all, active }) {
  const option = (/** @type {import("./suggestions.js").Option} */ { label, note }, /** @type {number} */ index) =>
    h("li", { role: "option", id: `outline-option-${index}`, "aria-selected": index === active, "data-does": "choose", "data-option": index }, h("span", label), note && h("small", note));
  return h("ul.options-of-line.floating", { id: "outline-options", role: "listbox", tabindex: 0, "aria-label": t("outline.suggestions") }, all.map(option));
}
