// Whether the process is ready: the four criteria, what is still open, and the approval.

import { pointOut } from "../canvas/canvas.js";
import { focusComposer } from "../chat/composer.js";
import { button, iconButton } from "../shared/controls.js";
import { openForm } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { change } from "./edits.js";
import { download } from "../shared/files.js";
import { icon } from "../shared/icons.js";
import { may, recall, remember, set, state } from "../shared/state.js";
import { actNow, request } from "../shared/turns.js";
import { nameOf, t, when } from "../shared/words.js";

function ask(key) {
  actNow({ kind: "ask", key });
  focusComposer();
}

function openReview() {
  set({ panel: "review" });
}

function criterion({ name, label, is_met, finding_keys }, isShort) {
  const finding = state.view.findings.find(({ key, has_question }) => has_question && finding_keys.includes(key));
  const content = [icon(is_met ? "met" : "unmet"), h("span", isShort ? t(`criterion.${name}`) : label), h("span.unseen", `: ${t(is_met ? "review.met" : "review.unmet")}`)];
  const isAskable = !is_met && finding && may("edit");
  const body = isAskable ? h("button", { type: "button", title: finding.message, onclick: () => ask(finding.key) }, content) : h("span", { title: label }, content);
  return h("li", { class: is_met && "met" }, body);
}

function criteria(isShort) {
  return h("ul.plain.criteria", { "aria-label": t("review.criteria") }, state.view.criteria.map((entry) => criterion(entry, isShort)));
}

export function reviewBar() {
  const { outstanding, approval, can_approve } = state.view;
  const count = outstanding.length;
  const isOpen = state.panel === "review";
  const toggle = () => set({ panel: isOpen ? null : "review" });
  return h(
    "div.review-bar",
    criteria(true),
    h("button.button", { type: "button", "aria-expanded": isOpen, onclick: toggle }, icon("list"), t("review.title"), count > 0 && h("span.count", count)),
    approval ? finalFiles(null, "primary") : may("approve") && button(t("review.approve"), approve, { picture: "check", look: can_approve ? "primary" : "" }),
  );
}

export function finalFiles(approval, look = "") {
  return ["bpmn", "png"].map((format) => button(t(`format.${format}_short`), () => download(format, approval), { picture: "download", look }));
}

export function approve() {
  if (!state.view.can_approve) return openReview();
  const { user_name, is_signed_in } = state.about;
  const left = state.view.outstanding.length;
  openForm({
    title: t("review.approve_title", { name: state.view.name }),
    text: `${t("review.approve_text")} ${left ? t("review.approve_open", { count: left }) : ""}`,
    fields: [
      { name: "name", label: t("review.name"), required: true, value: is_signed_in ? user_name : (recall("approver") ?? ""), readonly: is_signed_in },
      { name: "comment", label: t("review.comment"), rows: 2 },
    ],
    confirm: t("review.approve"),
    submit: whileUnchanged((values) => {
      remember("approver", values.name);
      return request({ kind: "approve", ...values });
    }),
  });
}

/** Someone else may change the process while the dialog hides it. What is approved must be what was seen. */
function whileUnchanged(submit) {
  const seen = state.process.hash;
  return (values) => (state.process.hash === seen ? submit(values) : Promise.reject(new Error(t("review.changed_meanwhile"))));
}

function sendBack() {
  openForm({
    title: t("review.send_back"),
    fields: [{ name: "reason", label: t("review.reason"), rows: 3, required: true }],
    confirm: t("review.send_back"),
    submit: ({ reason }) => request({ kind: "reject", reason }),
  });
}

function entry(key, picture, text, elements, ...buttons) {
  const show = elements.length > 0 && button(t("show"), () => pointOut(elements), { look: "link" });
  return h("li.finding", { key, class: `is-${picture}` }, icon(picture), h("div", h("p", text), h("div.row.links", may("edit") && buttons, show)));
}

function answering(key) {
  return button(t("review.answer"), () => ask(key), { look: "link" });
}

function dismissing(key) {
  return button(t("review.dismiss"), () => actNow({ kind: "dismiss", key }), { look: "link" });
}

export function findingList(findings) {
  const row = ({ key, severity, message, elements, has_question }) =>
    entry(key, severity === "must_fix" ? "alert" : "question", message, elements, has_question && answering(key), severity !== "must_fix" && dismissing(key));
  return h("ul.plain", findings.map(row));
}

function group(title, items, draw) {
  return items.length > 0 && h("section", { key: title }, h("h3", title, h("span.count", items.length)), draw(items));
}

function assumption(element) {
  const finding = state.view.findings.find(({ elements, has_question }) => has_question && elements.includes(element.id));
  const confirm = button(t("inspector.confirm"), () => change({ op: "confirm", targets: [element.id] }), { look: "link" });
  const text = element.label ? `${t(`kind.${element.kind}`)}: ${element.label}` : nameOf(element);
  return entry(element.id, "unmet", text, [element.id], finding && answering(finding.key), confirm);
}

function approvalRecord({ name, at, comment }, index) {
  const stands = state.view.approval && index === state.view.approvals.length - 1;
  return h(
    "li.approval",
    h("p", h("strong", t(stands ? "review.approved_by" : "review.was_approved_by", { name }))),
    h("p.hint", when(at)),
    comment && h("p", comment),
    h("div.row", finalFiles(index)),
  );
}

export function reviewPanel() {
  const { outstanding, approvals, approval, can_approve, sound } = state.view;
  const open = (name) => outstanding.filter((point) => point.group === name);
  const assumed = Object.values(state.process.elements).filter((element) => element.origin === "assumed" && element.label && element.family !== "lane");
  const list = (draw) => (items) => h("ul.plain", items.map(draw));
  const point = ({ key, group, text, elements, can_answer, can_dismiss }) => {
    const picture = !can_dismiss ? "alert" : group === "passed_over" ? "clock" : "question";
    const words = !can_dismiss && group === "passed_over" ? t("review.needs_answer", { text }) : text;
    return entry(key, picture, words, elements, can_answer && answering(key), can_dismiss && dismissing(key));
  };
  return h(
    "aside.panel.review",
    { "aria-label": t("review.title") },
    h("div.panel-head", h("h2", t("review.title")), iconButton("close", t("close"), () => set({ panel: null }))),
    h(
      "div.panel-body",
      { tabindex: 0 },
      h("p.verdict", { class: (approval || can_approve) && "good" }, t(approval ? "review.is_approved" : can_approve ? "review.is_ready" : "review.not_ready")),
      criteria(false),
      outstanding.length > 0 && h("p.hint", t("review.open_count", { count: outstanding.length })),
      sound === null && h("p.hint", t("review.undecided")),
      group(t("review.must_fix"), open("must_fix"), list(point)),
      group(t("review.worth_asking"), open("worth_asking"), list(point)),
      group(t("review.open_points"), open("passed_over"), list(point)),
      group(t("review.assumptions"), assumed, list(assumption)),
      group(t("review.approvals"), approvals, list(approvalRecord)),
    ),
    may("edit") &&
      h(
        "div.panel-foot",
        button(t("review.walk_through"), () => actNow({ kind: "walk_through" }), { picture: "play" }),
        may("approve") && button(t("review.send_back"), sendBack, { picture: "undo" }),
      ),
  );
}
