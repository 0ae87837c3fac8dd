// The bar at the top of every page.

import { button, complain, divider, iconButton, item, menu, notify, status } from "../shared/controls.js";
import { openDialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { editFrontMatter } from "../inspector/edits.js";
import { download, downloadTemplate, pickFiles, upload } from "../shared/files.js";
import { icon } from "../shared/icons.js";
import { setLanguage } from "../shared/preferences.js";
import { go, link } from "../shared/routes.js";
import { openSharing } from "./sharing.js";
import { may, state } from "../shared/state.js";
import { act, look } from "../shared/turns.js";
import { call } from "../shared/wire.js";
import { t } from "../shared/words.js";

const KEYS = ["send", "line", "undo", "redo", "walk", "lanes", "extend", "nudge", "rename", "remove", "zoom", "escape"];

export function header() {
  const { page, interview } = state.route;
  const pages = ["interview", state.view && "history", page === "trace" && "trace", "library", "settings"].filter(Boolean);
  const isInside = page !== "library" && page !== "settings";
  const other = state.language === "es" ? "en" : "es";
  return h(
    "header.top-bar",
    h("span.brand", icon("logo"), h("span", "BPMN Studio")),
    h("nav", { "aria-label": t("page.pages") }, pages.map((name) => link(name, state.problem ? null : interview, { key: name, "aria-current": name === page && "page" }, t(`page.${name}`)))),
    h("div.title", isInside && title()),
    h(
      "div.row.tools",
      interview && isInside && button(t("new"), () => go("interview", null), { picture: "add", look: "quiet", title: t("new_hint") }),
      isInside && state.view && state.about.is_signed_in && may("own") && button(t("share.open"), () => openSharing(state.view), { picture: "people", look: "quiet" }),
      isInside && state.process?.svg && menu("download", (props) => button(t("download.open"), null, { picture: "download", ...props }), downloads),
      !state.view && button(t(`language.${other}`), () => setLanguage(other), { picture: "globe", look: "quiet", lang: other }),
      menu("more", (props) => iconButton("more", t("more"), null, props), () => more(isInside)),
    ),
  );
}

function title() {
  const { view } = state;
  if (!view) return h("h1.unseen", "BPMN Studio");
  const name = may("edit") ? h("button", { type: "button", title: t("details.title"), onclick: editFrontMatter }, view.name) : view.name;
  return [h("h1", name), status(view.phase), view.based_on && h("span.status", t("library.to_be"))];
}

function downloads() {
  const format = (name) => item(t(`format.${name}`), () => download(name), { note: `.${name}` });
  const { template_name } = state.view;
  return [
    h("p.hint", t(state.view.approval ? "download.final" : "download.draft")),
    state.view.formats.map((group) => [group.map(format), divider()]),
    may("edit") && item(t("details.open"), editFrontMatter),
    item(t("download.template"), () => pickFiles(([file]) => useTemplate(file), { accept: ".docx,.dotx" })),
    template_name !== null && item(t("download.drop_template", { name: template_name }), () => useTemplate(null)),
    item(t("files.word_template"), () => downloadTemplate("docx")),
    item(t("files.step_table"), () => downloadTemplate("xlsx")),
  ];
}

async function useTemplate(file) {
  try {
    await call("use_template", { interview: state.view.id, upload: file && (await upload(file)), name: file?.name ?? "" });
    await look();
    if (file) notify(t("download.template_set", { name: file.name }));
  } catch (error) {
    complain(error);
  }
}

export function copyInterview(interview, toBe, turn = null) {
  return call("duplicate", { interview, to_be: toBe, turn }).then((copy) => go("interview", copy), complain);
}

function more(isInside) {
  const { view, about } = state;
  const other = view?.language === "es" ? "en" : "es";
  return [
    isInside && view && [
      may("edit") && item(t("details.open"), editFrontMatter),
      may("edit") && item(t(`continue_in.${other}`), () => act({ kind: "set_language", language: other })),
      item(t("history.to_be"), () => copyInterview(view.id, true)),
      item(t("page.trace"), () => go("trace")),
      divider(),
    ],
    item(t("keys.title"), () => openDialog(t("keys.title"), help)),
    about.is_signed_in && item(t("sign_out"), () => call("sign_out").catch(complain), { note: about.user_name }),
  ];
}

function help() {
  const mark = (name) => [h("dt", h("span.sample", { class: name }, { must_fix: "×", worth_asking: "!" }[name])), h("dd", t(`legend.${name}`))];
  const key = (name) => [h("dt", h("kbd", t(`keys.${name}_keys`))), h("dd", t(`keys.${name}`))];
  return h("dl.keys", { tabindex: 0 }, ["assumed", "changed", "lit", "must_fix", "worth_asking"].map(mark), KEYS.map(key));
}
