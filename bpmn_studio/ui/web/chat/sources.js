// The files attached to an interview, and the comparison of a second source with the process.

import { button, complain, iconButton, spinner } from "../shared/controls.js";
import { closeDialog, openDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { uploads } from "../shared/files.js";
import { icon } from "../shared/icons.js";
import { may, state } from "../shared/state.js";
import { act, isBusy, look, request } from "../shared/turns.js";
import { call } from "../shared/wire.js";
import { t } from "../shared/words.js";

function row(key, name, status, share, ...rest) {
  const mark = { ready: icon("check"), failed: icon("alert") }[status] ?? spinner();
  const progress = share !== null && h("progress", { max: 1, value: share, "aria-label": name });
  return h("li.document", { key, class: status }, mark, h("span.name", { title: name }, name), h("span.hint", t(`files.${status}`)), progress, rest);
}

function attached({ id, name, state: status, progress, cause }) {
  const retry = () => act({ kind: "read_document", document_id: id });
  const remove = () => call("remove_document", { interview: state.view.id, document: id }).then(look, complain);
  const isIdle = !isBusy();
  // Nothing is reading it, so it was cut short.
  if (status === "processing" && isIdle) status = "failed";
  return row(
    id,
    name,
    status,
    status === "processing" ? progress : null,
    may("edit") && isIdle && [status === "failed" && button(t("chat.retry"), retry, { look: "link" }), iconButton("close", t("files.remove", { name }), remove)],
    status === "failed" && cause && h("p.cause", cause),
  );
}

export function documents() {
  const stored = state.progress?.documents ?? state.view?.documents ?? [];
  if (!stored.length && !uploads.size) return null;
  const needsEyes = uploads.size > 0 || stored.some((document) => document.state !== "ready");
  return h(
    "details.documents",
    { open: needsEyes },
    h("summary", icon("file"), t("files.count", { count: stored.length + uploads.size })),
    h("ul.plain", stored.map(attached), [...uploads].map(([file, share]) => row(file.name, file.name, "sending", share))),
  );
}

const differing = () => state.view.comparison.filter((entry) => entry.status !== "same");

export function comparisonCard() {
  const { compared_with: name } = state.view;
  if (!name) return null;
  const open = () => openDialog(t("compare.title", { name }), comparison, "wide");
  return h("div.question", h("p", t("compare.waiting", { name, count: differing().length })), h("div.options", button(t("compare.open"), open, { look: "option" })));
}

function settle(how, rows) {
  if (isBusy()) return;
  request({ kind: "reconcile", [how]: rows.map(({ key }) => key) }).then(() => state.view.compared_with || closeDialog(), complain);
}

function comparison() {
  const choices = (entry) => h("div.row", button(t(`compare.accept_${entry.status}`), () => settle("accept", [entry])), button(t("compare.decline"), () => settle("decline", [entry])));
  const line = (entry) =>
    h(
      "tr",
      { key: entry.key },
      h("td", h("span.status", { class: entry.status }, t(`compare.${entry.status}`))),
      h("th", { scope: "row" }, entry.label, entry.detail && h("p.hint", entry.detail)),
      [entry.current_quote, entry.incoming_quote].map((quote) => h("td", quote ? h("p.quote", quote) : h("p.hint", "—"))),
      h("td", entry.status !== "same" && may("edit") && choices(entry)),
    );
  const same = state.view.comparison.filter((entry) => entry.status === "same");
  const heads = [t("compare.status"), t("steps.step"), t("compare.ours"), t("compare.theirs"), t("compare.choice")];
  return [
    h("div.table-holder", { tabindex: 0 }, h("table", h("thead", h("tr", heads.map((head) => h("th", head)))), h("tbody", [...differing(), ...same].map(line)))),
    may("edit") && h("div.row.end", button(t("compare.decline_all"), () => settle("decline", differing())), button(t("compare.accept_all"), () => settle("accept", differing()), { look: "primary" })),
  ];
}
