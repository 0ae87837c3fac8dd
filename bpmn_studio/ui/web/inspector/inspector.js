// The panel for what is selected: where it came from, what is wrong with it, and how to change it.

import { bringIntoView, select as choose, showDiagram, viewport } from "../canvas/canvas.js";
import { edit } from "./consent.js";
import { button, complain, field, iconButton, select } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import * as edits from "./edits.js";
import { Fetched } from "../shared/fetched.js";
import { findingList } from "./review.js";
import { may, set, state, tabWithDiagram } from "../shared/state.js";
import { nameOf, t } from "../shared/words.js";

const STEP_KINDS = ["user", "manual", "service", "script", "rule", "send", "receive", "call", "plain"];
const GATEWAY_KINDS = ["exclusive", "parallel", "inclusive"];
const evidence = new Fetched("evidence");

export function inspector() {
  const chosen = state.selection.map((id) => state.process.elements[id]);
  if (!chosen.length) return null;
  const [element] = chosen;
  const kind = element.is_outside ? t("kind.outside") : t(`kind.${element.kind}`);
  const title = chosen.length > 1 ? t("inspector.several", { count: chosen.length }) : element.number ? t("inspector.step", element) : kind;
  const close = () => {
    choose([]);
    viewport.element.focus();
  };
  return h(
    "aside.panel.inspector",
    { "aria-label": t("inspector.title") },
    h("div.panel-head", h("h2", title), chosen.length === 1 && h("span.status", { class: element.origin }, t(`origin.${element.origin}`)), iconButton("close", t("close"), close)),
    h("div.panel-body", { key: state.selection.join(), tabindex: may("edit") ? null : 0 }, chosen.length > 1 ? several(chosen) : one(element)),
  );
}

/** From outside the diagram: the element comes into view, and its first field takes the keyboard. */
export function openInspector(id) {
  set({ tab: tabWithDiagram() });
  choose([id]);
  bringIntoView([id]);
  requestAnimationFrame(() => document.querySelector("#studio .inspector input")?.focus());
}

function section(title, ...content) {
  return h("section.stack.tight", h("h3", title), content);
}

/** Saves on leaving the field or on Enter, and goes back to what it was if the change is refused. */
function saving(value, save, props = {}) {
  const onchange = ({ target }) =>
    save(target.value).catch((error) => {
      target.value = value;
      complain(error);
    });
  const onkeydown = ({ key, target }) => {
    if (key === "Escape") target.value = value;
  };
  return { value, onchange, onkeydown, disabled: !may("edit"), ...props };
}

function one(element) {
  const findings = state.view.findings.filter((finding) => finding.elements.includes(element.id));
  const isNode = element.notes !== undefined;
  return [
    field(t(element.kind === "SequenceFlow" ? "inspector.condition" : "inspector.name"), h("input", saving(element.label, (text) => edits.rename(element, text)))),
    element.family === "step" && roleField(element),
    element.variant && kindField(element),
    element.timer !== undefined && timerField(element),
    element.is_split && element.variant !== "parallel" && branches(element),
    may("edit") && element.origin === "assumed" && element.family !== "lane" && confirming(element),
    findings.length > 0 && section(t("inspector.findings"), findingList(findings)),
    section(t("inspector.evidence"), quotes(element)),
    h("div.actions", may("edit") && actions(element), element.inside && button(t("edit.look_inside"), () => showDiagram(element.inside), { picture: "search" })),
    isNode && notes(element),
  ];
}

function confirming({ id }) {
  return button(t("inspector.confirm"), () => edits.change({ op: "confirm", targets: [id] }), { picture: "check" });
}

function roleField({ id, role }) {
  const save = (text) => edit({ op: "reassign", target: id, role: text.trim() });
  return field(t("inspector.role"), h("input", saving(role ?? "", save, { list: "roles" })));
}

function timerField({ id, timer }) {
  const save = (text) => edit({ op: "set_timer", target: id, timer: text });
  return field(t("inspector.timer"), h("input", saving(timer, save, { placeholder: t("unit.days", { count: 3 }) })));
}

function kindField({ id, family, variant }) {
  const kinds = (family === "step" ? STEP_KINDS : GATEWAY_KINDS).map((kind) => [kind, t(`variant.${kind}`)]);
  const save = (kind) => edit({ op: "retype", target: id, kind, with_partner: family === "gateway" });
  return field(t("inspector.kind"), select(kinds, saving(variant, save)));
}

function branches(gateway) {
  const { elements } = state.process;
  const branch = (flow) => {
    const label = t("inspector.branch_to", { name: nameOf(elements[flow.target]) });
    const open = () => {
      choose([flow.id]);
      bringIntoView([flow.id]);
      viewport.element.focus();
    };
    const input = h("input", saving(flow.label, (text) => edits.rename(flow, text)));
    return h("div.row.bottom", { key: flow.id }, field(label, input), iconButton("right", t("inspector.open_branch"), open));
  };
  return section(t("inspector.branches"), gateway.outs.map((id) => branch(elements[id])));
}

function quotes({ id }) {
  const values = { interview: state.view.id, element: id };
  return h("div.evidence", evidence.show(values, state.process.hash, (lines) => (lines.length ? lines : [t("inspector.no_evidence")]).map((line) => h("p", line))));
}

function notes(element) {
  const { id, description } = element;
  const describe = (text) => edit({ op: "set_details", target: id, description: text.trim() });
  const drop = (index) => edits.change({ op: "set_details", target: id, notes: element.notes.toSpliced(index, 1) });
  const note = ({ text, kind }, index) =>
    h(
      "div.note",
      h("p", h("strong", `${t(`note.${kind}`)}: `), text),
      may("edit") && [iconButton("pencil", t("inspector.edit_note"), () => edits.editNote(element, index)), iconButton("trash", t("inspector.remove_note"), () => drop(index))],
    );
  return [
    field(t("inspector.description"), h("textarea", saving(description ?? "", describe, { rows: 2 }))),
    element.notes.map(note),
    may("edit") && button(t("inspector.add_note"), () => edits.editNote(element), { picture: "add" }),
  ];
}

function offer(isOffered, key, picture, action) {
  return isOffered && button(t(`edit.${key}`), action, { picture, look: key === "remove" ? "careful" : "" });
}

function actions(element) {
  const { id, kind, family } = element;
  if (family === "lane") return laneActions(element);
  const flows = ["step", "gateway", "event"].includes(family);
  const [isStep, goesOn] = [family === "step", flows && kind !== "EndEvent"];
  return [
    offer(flows && kind !== "StartEvent" && kind !== "BoundaryEvent", "insert_before", "add", () => edits.insert(element, "before")),
    offer(goesOn, "insert_after", "add", () => edits.insert(element, "after")),
    offer(kind === "SequenceFlow", "insert_here", "add", () => edits.insert(element, "after")),
    offer(goesOn, "branch", "branch", () => edits.addBranch(element)),
    offer(isStep || kind === "IntermediateEvent", "add_deadline", "clock", () => edits.addDeadline(element)),
    offer(isStep, "add_failure", "alert", () => edits.addFailure(element)),
    offer(goesOn || element.is_outside, "connect", "connect", () => edits.connect(element)),
    offer(kind === "SequenceFlow", "redirect", "connect", () => edits.redirect(element)),
    offer(isStep, "move", "redo", () => edits.reorder(element)),
    offer(isStep, "add_data", "file", () => edits.addData(element)),
    offer(kind === "SubProcess", element.is_expanded ? "collapse" : "expand", "full", () => edits.change({ op: "set_details", target: id, is_expanded: !element.is_expanded })),
    offer(Boolean(element.has_steps), "ungroup", "tidy", () => edits.change({ op: "ungroup", target: id })),
    offer(element.is_outside, "to_lane", "people", () => edits.change({ op: "pool_to_lane", target: id })),
    offer(family !== "pool" || element.is_outside, "remove", "trash", () => edits.remove([element])),
  ];
}

function laneActions(lane) {
  const { elements, order } = state.process;
  const peers = order.map((id) => elements[id]).filter((other) => other.family === "lane" && other.parent === lane.parent);
  const [above, below] = [-1, 1].map((step) => peers[peers.indexOf(lane) + step]);
  const swap = (...lanes) => edits.change({ op: "reorder_lanes", order: lanes.map(({ id }) => id) });
  return [
    offer(Boolean(above), "lane_up", "send", () => swap(lane, above)),
    offer(Boolean(below), "lane_down", "down", () => swap(below, lane)),
    offer(peers.length > 1, "merge", "branch", () => edits.mergeLane(lane, peers.filter((other) => other !== lane))),
    offer(lane.origin !== "assumed", "to_pool", "people", () => edits.change({ op: "lane_to_pool", target: lane.id })),
  ];
}

function several(chosen) {
  const areSteps = chosen.every((element) => element.family === "step");
  const ids = chosen.map(({ id }) => id);
  const reassign = (role) => edit(...ids.map((target) => ({ op: "reassign", target, role: role.trim() })));
  return [
    h("ul.plain.chosen", chosen.map((element) => h("li", nameOf(element)))),
    may("edit") && [
      areSteps && field(t("inspector.role"), h("input", saving("", reassign, { list: "roles" }))),
      h(
        "div.stack.tight",
        offer(true, "group", "tidy", () => edits.group(chosen)),
        offer(areSteps, "parallel", "branch", () => edits.change({ op: "make_parallel", branches: ids.map((id) => [id]) })),
        offer(ids.length === 2, "connect_two", "connect", () => edits.change({ op: "connect", source: ids[0], target: ids[1] })),
        offer(true, "remove", "trash", () => edits.remove(chosen)),
      ),
    ],
  ];
}
