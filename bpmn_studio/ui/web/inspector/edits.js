// The changes that a user can make by hand. Each becomes the same edit that an analyst would emit.

import { showDiagram } from "../canvas/canvas.js";
import { edit } from "./consent.js";
import { complain } from "../shared/controls.js";
import { openForm } from "../shared/dialogs.js";
import { may, state } from "../shared/state.js";
import { nameOf, t } from "../shared/words.js";

const tidied = (text) => text.trim().replace(/\s+/g, " ");
const labelField = (label, required = true) => ({ name: "label", label, required });
const roleField = (value) => ({ name: "role", label: t("inspector.role"), list: "roles", value: value ?? "" });
const steps = ({ label, role }) => (label ? [{ block: "step", label, role: role || null }] : []);
let removed = null;

export function change(...edits) {
  return edit(...edits).catch(complain);
}

export async function rename(element, text) {
  if (tidied(text) !== tidied(element.label)) await edit({ op: "rename", target: element.id, label: tidied(text) });
}

/** Decisions go first, with their branches. An arrow goes with its step, and a join when it is no longer needed. */
export function remove(elements) {
  const ids = elements.map(({ id }) => id);
  const rank = ({ family, is_split }) => (is_split ? 0 : family === "gateway" ? 2 : 1);
  const targets = elements.filter(({ source, target }) => !ids.includes(source) && !ids.includes(target)).toSorted((a, b) => rank(a) - rank(b));
  const { order } = state.process;
  const at = order.indexOf(ids.at(-1));
  removed = { turn: state.view.turn + 1, earlier: order.slice(0, at).reverse(), later: order.slice(at + 1) };
  change(...targets.map(({ id }) => ({ op: "remove", target: id })));
}

/** Straight after a removal, the arrow keys go on from where it was. */
export function besideRemoved(ids, direction) {
  return removed?.turn === state.view.turn ? removed[direction > 0 ? "later" : "earlier"].find((id) => ids.includes(id)) : undefined;
}

/** Someone who may not change the process, or would withdraw its approval by it, looks inside instead. */
export function toggleSubProcess(element) {
  if (element.inside && !element.is_expanded && (!may("edit") || state.view.approval)) showDiagram(element.inside);
  else if (may("edit")) change({ op: "set_details", target: element.id, is_expanded: !element.is_expanded });
}

function destinations(except, prefix = (name) => name) {
  const { elements, order } = state.process;
  const canFollow = ({ id, family, kind, label }) => id !== except.id && ["step", "gateway", "event"].includes(family) && label && kind !== "StartEvent" && kind !== "BoundaryEvent";
  return order.map((id) => elements[id]).filter(canFollow).map((element) => [element.id, prefix(nameOf(element))]);
}

function thenField(element, value) {
  const elsewhere = destinations({}, (name) => t("edit.then_go_to", { name })).map(([id, label]) => [`to ${id}`, label]);
  return { name: "then", label: t("edit.then"), value, options: [["on", t("edit.then_on")], ["end", t("edit.then_end")], ...elsewhere] };
}

function ending(then) {
  if (then === "on") return [];
  return [then === "end" ? { block: "end" } : { block: "go_to", target: then.slice("to ".length) }];
}

export function insert(element, side) {
  openForm({
    title: t(`edit.insert_${side}_title`, { name: nameOf(element) }),
    fields: [labelField(t("edit.step")), roleField(element.role)],
    confirm: t("add"),
    submit: (values) => edit({ op: "insert", [side]: element.id, blocks: steps(values) }),
  });
}

export function addBranch(element) {
  const isNew = !element.is_split;
  openForm({
    title: t("edit.branch_title", { name: nameOf(element) }),
    fields: [
      isNew && { name: "question", label: t("edit.decision"), placeholder: t("edit.decision_example") },
      (isNew || element.variant !== "parallel") && { name: "condition", label: t("edit.condition"), required: true },
      isNew && { name: "otherwise", label: t("edit.otherwise") },
      labelField(t("edit.step_if_any"), false),
      roleField(element.role),
      thenField(element, "on"),
    ],
    confirm: t("add"),
    submit: ({ question = "", condition, otherwise, then, ...step }) =>
      edit({ op: "add_branch", target: element.id, label: question, condition, otherwise: otherwise || null, blocks: [...steps(step), ...ending(then)] }),
  });
}

export function addDeadline(element) {
  const periods = { minutes: "PT#M", hours: "PT#H", days: "P#D", weeks: "P#W" };
  openForm({
    title: t("edit.deadline_title", { name: nameOf(element) }),
    fields: [
      { name: "count", label: t("edit.deadline"), type: "number", min: 1, max: 9999, value: "2", required: true },
      { name: "unit", label: t("edit.unit"), value: "days", options: Object.keys(periods).map((unit) => [unit, t(`unit.${unit}`, { count: "" }).trim()]) },
      labelField(t("edit.on_deadline")),
      roleField(element.role),
      { ...thenField(element, "on"), options: [["remind", t("edit.then_remind")], ...thenField(element).options] },
    ],
    confirm: t("add"),
    submit: ({ count, unit, then, ...step }) => {
      const interrupting = then !== "remind";
      const blocks = [...steps(step), ...(interrupting ? ending(then) : [])];
      const label = t(`unit.${unit}`, { count: Number(count) });
      return edit({ op: "add_handler", target: element.id, handler: { trigger: "timer", label, timer: periods[unit].replace("#", Number(count)), interrupting, blocks } });
    },
  });
}

export function addFailure(element) {
  openForm({
    title: t("edit.failure_title", { name: nameOf(element) }),
    fields: [{ name: "cause", label: t("edit.failure"), required: true }, labelField(t("edit.on_failure")), roleField(element.role), thenField(element, "end")],
    confirm: t("add"),
    submit: ({ cause, then, ...step }) =>
      edit({ op: "add_handler", target: element.id, handler: { trigger: "error", label: cause, blocks: [...steps(step), ...ending(then)] } }),
  });
}

export function connect(element) {
  const parties = Object.values(state.process.elements).filter((other) => other.is_outside && other !== element);
  openForm({
    title: t("edit.connect_title", { name: nameOf(element) }),
    fields: [
      { name: "target", label: t("edit.target"), required: true, options: [...destinations(element), ...parties.map((party) => [party.id, nameOf(party)])] },
      { name: "condition", label: t("edit.condition_if_any") },
    ],
    confirm: t("edit.connect"),
    submit: ({ target, condition }) => edit({ op: "connect", source: element.id, target, condition: condition || null }),
  });
}

export function redirect(flow) {
  openForm({
    title: t("edit.redirect"),
    fields: [{ name: "to", label: t("edit.target"), options: [["", t("edit.then_end")], ...destinations(flow)] }],
    submit: ({ to }) => edit({ op: "redirect", target: flow.id, to: to || null }),
  });
}

export function reorder(element) {
  openForm({
    title: t("edit.move_title", { name: nameOf(element) }),
    fields: [
      { name: "side", label: t("edit.side"), options: [["after", t("edit.after")], ["before", t("edit.before")]] },
      { name: "other", label: t("edit.other_step"), required: true, options: destinations(element) },
    ],
    submit: ({ side, other }) => edit({ op: "move", target: element.id, [side]: other }),
  });
}

export function addData(element) {
  openForm({
    title: t("edit.data_title", { name: nameOf(element) }),
    fields: [
      { name: "name", label: t("edit.data"), required: true },
      { name: "direction", label: t("edit.direction"), options: [["input", t("edit.reads")], ["output", t("edit.writes")]] },
    ],
    confirm: t("add"),
    submit: (values) => edit({ op: "attach_data", target: element.id, ...values }),
  });
}

export function editNote(element, index = element.notes.length) {
  const { text = "", kind = "other" } = element.notes[index] ?? {};
  const kinds = ["other", "problem", "idea", "duration", "volume"].map((name) => [name, t(`note.${name}`)]);
  openForm({
    title: t("edit.note_title", { name: nameOf(element) }),
    fields: [
      { name: "text", label: t("note.other"), rows: 3, required: true, value: text },
      { name: "kind", label: t("inspector.kind"), options: kinds, value: kind },
    ],
    submit: (note) => edit({ op: "set_details", target: element.id, notes: element.notes.toSpliced(index, 1, note) }),
  });
}

export function group(chosen) {
  const elements = chosen.filter(({ family, kind }) => family === "step" || family === "gateway" || kind === "IntermediateEvent");
  openForm({
    title: t("edit.group"),
    fields: [labelField(t("edit.phase"))],
    submit: ({ label }) => edit({ op: "group", targets: elements.map(({ id }) => id), label }),
  });
}

export function mergeLane(lane, others) {
  openForm({
    title: t("edit.merge_title", { name: nameOf(lane) }),
    fields: [{ name: "into", label: t("edit.merge_into"), options: others.map((other) => [other.id, nameOf(other)]) }],
    confirm: t("edit.merge"),
    submit: ({ into }) => edit({ op: "merge_lanes", target: lane.id, into }),
  });
}

export function editFrontMatter() {
  const details = state.process?.front_matter ?? {};
  const lines = { purpose: 2, scope: 2, definitions: 2 };
  const fields = ["name", "code", "version", "owner", "purpose", "scope", "definitions"];
  openForm({
    title: t("details.title"),
    text: t("details.text"),
    fields: fields.map((name) => ({ name, label: t(`details.${name}`), rows: lines[name], value: details[name] ?? "" })),
    submit: async (values) => {
      const changed = Object.entries(values).filter(([name, value]) => value !== (details[name] ?? ""));
      if (changed.length) await edit({ op: "describe", ...Object.fromEntries(changed) });
    },
  });
}
