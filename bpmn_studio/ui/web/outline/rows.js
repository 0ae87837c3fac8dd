// @ts-check
// Draws the lines. A row whose looks have not changed is the same description again, which costs nothing to patch.

import { h } from "../shared/dom.js";
import { dropSlot } from "./dragging.js";
import { icon } from "../shared/icons.js";
import { isFixed, keyOf } from "./lines.js";
import { selectedRange } from "./selecting.js";
import { may, state } from "../shared/state.js";
import { nameOfLine, numbered, suggestions } from "./suggestions.js";
import { t } from "../shared/words.js";

/** @typedef {import("./lines.js").Line} Line */

/** @type {Record<string, string>} */
const SIGNS = { start: "unmet", end: "stop", decision: "diamond", parallel: "add", join: "add", wait: "clock", go_to: "undo", handler: "clock", pool: "people", branch: "turn" };
/** @type {WeakMap<Line, { looks: string, row: unknown }>} */
const drawn = new WeakMap();

/** @param {import("./draft.js").Draft} draft */
export function rows(draft) {
  const { lines, at, anchor } = draft;
  const numbers = new Map(numbered(draft).map(({ line, number }) => [line.id, number]));
  const { from, to } = anchor ? selectedRange(draft) : { from: 0, to: 0 };
  const selection = new Set(state.selection);
  const offered = draft.caret !== null && may("edit") && suggestions(draft);
  /** @type {Line[]} */
  const around = [];
  /** @type {string} */
  let role;
  return lines.map((line, index) => {
    around[line.depth] = line;
    const isCurrent = keyOf(line) === at;
    const goal = line.target && lines.find(({ id }) => id === line.target);
    const looks = {
      number: numbers.get(line.id),
      isCurrent,
      isSelected: index >= from && index < to,
      isChosen: selection.has(line.id),
      isCarried: line.kind === "step" && line.role === role,
      isAssumed: state.process?.elements[line.id]?.origin === "assumed",
      isFixed: ["start", "end", "pool"].includes(line.kind) && isFixed(lines, index),
      isStrand: line.kind === "branch" && (around[line.depth - 1]?.kind === "parallel" || around[line.depth - 1]?.variant === "event"),
      goal: goal && nameOfLine(goal, numbers.get(goal.id)),
      refusal: draft.refusals[line.id],
      note: (isCurrent && draft.hint) || (!(isCurrent && draft.caret !== null && !line.text) && draft.notes[line.id]),
      drop: dropSlot?.at === index ? dropSlot.depth : null,
      mayEdit: may("edit"),
      language: state.language,
    };
    if (line.kind === "step") role = line.role;
    if (isCurrent && offered) return row(line, looks, offered);
    const key = JSON.stringify(looks);
    if (drawn.get(line)?.looks !== key) drawn.set(line, { looks: key, row: row(line, looks, null) });
    return drawn.get(line).row;
  });
}

/** @type {(line: Line, looks: any, offered: import("./suggestions.js").Suggestions) => unknown} */
function row(line, looks, offered) {
  const { number, isCurrent, refusal, note, mayEdit } = looks;
  const remark = refusal || note;
  const states = { current: isCurrent, selected: looks.isSelected, chosen: looks.isChosen, assumed: looks.isAssumed, refused: refusal, strand: looks.isStrand };
  const classes = [line.kind, ...Object.keys(states).filter((name) => states[/** @type {keyof typeof states} */ (name)])].map((name) => `is-${name}`);
  const lead = leadOf(line, looks);
  const placeholder = placeholderOf(line, looks);
  const field = {
    rows: 1,
    tabindex: isCurrent ? 0 : -1,
    readonly: !mayEdit || ["gap", "pool"].includes(line.kind),
    placeholder,
    lang: state.view?.language,
    "aria-label": [t(`outline.kind.${line.kind}`), number, line.kind === "step" && line.role, lead, looks.goal].filter(Boolean).join(" "),
    "aria-describedby": remark ? `remark-${line.id.replace(/\s/g, "")}` : isCurrent ? "outline-help" : null,
    "aria-invalid": refusal ? true : null,
    "aria-autocomplete": offered ? "list" : null,
    "aria-controls": offered ? "outline-options" : null,
    "aria-activedescendant": offered ? `outline-option-${offered.active}` : null,
  };
  return h(
    "li.line",
    { key: keyOf(line), class: classes.join(" "), style: `--depth: ${line.depth}`, "aria-level": line.depth + 1 },
    looks.drop !== null && h("span.landing", { style: `--depth: ${looks.drop}` }),
    h("span.handle", { "aria-hidden": true, title: mayEdit && !looks.isFixed && t("outline.drag") }, number ?? (SIGNS[line.kind] && icon(line.variant === "error" ? "alert" : line.kind === "wait" && line.variant !== "timer" ? "letter" : SIGNS[line.kind]))),
    h(
      "div.words-of-line",
      line.kind === "step" && (line.role || line.text) && chip("role", line.role ?? t("outline.who"), t("outline.change_role"), mayEdit, { class: looks.isCarried || !line.role ? "carried" : null }),
      lead && h("span.lead-in", lead),
      looks.goal && h("span.goal", looks.goal),
      h("span.growing", h("span", { "aria-hidden": true }, line.text || placeholder, " "), h("textarea", field)),
      line.kind === "handler" && line.variant !== "compensation" && chip("interrupts", t(line.interrupts ? "outline.stops_step" : "outline.step_goes_on"), t("outline.switch_interrupts"), mayEdit && line.variant !== "error"),
      line.is_unjoined && h("span.tag", t("outline.unjoined")),
      remark && h("p.remark", { id: `remark-${line.id.replace(/\s/g, "")}`, role: refusal ? "alert" : "status" }, remark),
    ),
    mayEdit && !looks.isFixed && h("button.icon-button.remove", { type: "button", tabindex: -1, "data-does": "delete", title: t("outline.delete"), "aria-label": t("outline.delete") }, icon("close")),
    offered && options(offered),
  );
}

/** @type {(does: string, label: string, title: string, isEnabled: boolean, props?: object) => unknown} */
function chip(does, label, title, isEnabled, props = {}) {
  return isEnabled ? h(`button.tag.${does}`, { type: "button", tabindex: -1, "data-does": does, title, ...props }, label) : h(`span.tag.${does}`, props, label);
}

/** The fixed words in front of a line's own. */
function leadOf(/** @type {Line} */ { kind, variant, awaits, text }, /** @type {any} */ { isStrand }) {
  const name = kind === "decision" ? variant : kind === "join" ? (variant === "parallel" ? "join_all" : "join") : kind === "wait" && variant?.startsWith("throw") ? "event" : kind;
  const leads = ["start", "end", "parallel", "inclusive", "phase", "wait", "go_to", "join", "join_all"];
  const lead = kind === "decision" && variant === "event" ? t("outline.lead.race") : leads.includes(name) || (name === "event" && kind === "wait") ? t(`outline.lead.${name}`) : isStrand && !text ? t("outline.lead.branch") : "";
  return awaits && kind !== "join" ? `${t("outline.lead.join_all")}, ${lead}` : lead;
}

function placeholderOf(/** @type {Line} */ { kind, variant, target, role }, /** @type {any} */ { isStrand, isFixed, isCurrent, mayEdit }) {
  if (kind === "gap") return t("outline.prompt.gap");
  if (!mayEdit || isStrand || target || ["parallel", "join", "pool"].includes(kind) || variant === "event" || (kind === "end" && !isFixed && !isCurrent)) return "";
  return t(`outline.prompt.${kind === "handler" && variant !== "timer" ? "failure" : kind === "step" && role ? "step_of_role" : kind}`);
}

/** @param {import("./suggestions.js").Suggestions} offered */
function options({ options: all, active }) {
  const option = (/** @type {import("./suggestions.js").Option} */ { label, note }, /** @type {number} */ index) =>
    h("li", { role: "option", id: `outline-option-${index}`, "aria-selected": index === active, "data-does": "choose", "data-option": index }, h("span", label), note && h("small", note));
  return h("ul.options-of-line.floating", { id: "outline-options", role: "listbox", tabindex: -1, "aria-label": t("outline.suggestions") }, all.map(option));
}
