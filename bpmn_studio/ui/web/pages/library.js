// The page that lists interviews.

import { blank, button, complain, divider, iconButton, item, menu, notify, segments, select, status } from "../shared/controls.js";
import { openForm } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { Fetched } from "../shared/fetched.js";
import { copyInterview } from "./header.js";
import { icon } from "../shared/icons.js";
import { go, link } from "../shared/routes.js";
import { openSharing } from "./sharing.js";
import { may, set, state } from "../shared/state.js";
import { request } from "../shared/turns.js";
import { call } from "../shared/wire.js";
import { t, when } from "../shared/words.js";

const PAGE = 24;
const listing = new Fetched("library", { keepsOld: true });
const filter = { search: "", archived: false, status: "", offset: 0 };
let typing;

function narrow(changes) {
  Object.assign(filter, { offset: 0 }, changes);
  set();
}

export function library() {
  const oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => narrow({ search: target.value }), 200);
  };
  const mounted = (input) => {
    input.value = filter.search;
    listing.refresh();
  };
  const statuses = [["", t("library.any_status")], ...["clarification", "validation", "completed"].map((phase) => [phase, t(`phase.${phase}`)])];
  return h(
    "div.page",
    h("div.page-head", h("h1", t("page.library")), button(t("library.new"), () => go("interview", null), { picture: "add", look: "primary" })),
    h(
      "div.row.filters",
      h("div.search", icon("search"), h("input", { type: "search", placeholder: t("library.search"), "aria-label": t("library.search"), oninput, mounted })),
      select(statuses, { value: filter.status, "aria-label": t("library.status"), onchange: ({ target }) => narrow({ status: target.value }) }),
      segments(t("library.shelf"), [[false, t("library.active")], [true, t("library.archived")]], filter.archived, (archived) => narrow({ archived })),
    ),
    listing.show({ ...filter, limit: PAGE }, null, shelf),
  );
}

function shelf({ entries, total, offset, elsewhere }) {
  const isNarrowed = filter.search || filter.status || filter.archived;
  const turnShelf = () => narrow({ archived: !filter.archived });
  const others = elsewhere > 0 && h("p", button(t(filter.archived ? "library.also_active" : "library.also_archived", { count: elsewhere }), turnShelf, { look: "link" }));
  if (!entries.length) return blank("search", t(others ? "library.no_match_here" : isNarrowed ? "library.no_match" : "library.empty"), others, !isNarrowed && h("p", t("library.empty_text")));
  return [
    others,
    h("ul.plain.cards", entries.map(card)),
    total > PAGE &&
      h(
        "div.row.pager",
        iconButton("left", t("library.previous"), () => narrow({ offset: Math.max(0, offset - PAGE) }), { disabled: !offset }),
        t("library.range", { first: offset + 1, last: offset + entries.length, total }),
        iconButton("right", t("library.next"), () => narrow({ offset: offset + PAGE }), { disabled: offset + PAGE >= total }),
      ),
  ];
}

function card(entry) {
  const { id, name, thumbnail, step_count, updated_at, access, owner } = entry;
  return h(
    "li.card",
    { key: id },
    h("div.thumbnail", thumbnail ? h("img", { alt: "", src: `data:image/svg+xml,${encodeURIComponent(thumbnail)}` }) : icon("tidy")),
    h("div.card-head", h("h2", link("interview", id, { title: name }, name)), menu(id, (props) => iconButton("more", t("library.actions", { name }), null, props), () => actions(entry))),
    entry.first_step && h("p.hint", `${entry.first_step}…`),
    h("p.hint", `${t("library.steps", { count: step_count })} · ${when(updated_at)}`),
    h("div.row", status(entry.status), entry.based_on && h("span.status", t("library.to_be")), access !== "own" && h("span.status", t("library.shared_by", { owner }))),
  );
}

function actions(entry) {
  const { id: interview, access, archived } = entry;
  const change = (name, values, done) => async () => {
    await call(name, { interview, ...values }).then(() => notify(done), complain);
    listing.refresh();
  };
  return [
    may("edit", access) && item(t("library.rename"), () => rename(entry), { picture: "pencil" }),
    item(t("library.duplicate"), change("duplicate", {}, t("library.duplicated")), { picture: "copy" }),
    item(t("history.to_be"), () => copyInterview(interview, true), { picture: "branch" }),
    item(t("page.history"), () => go("history", interview), { picture: "clock" }),
    may("own", access) && [
      state.about.is_signed_in && item(t("share.open"), () => openSharing(entry), { picture: "people" }),
      item(t(archived ? "library.unarchive" : "library.archive"), change("archive", { archived: !archived }, t(archived ? "library.unarchived" : "library.was_archived")), { picture: "archive" }),
      divider(),
      item(t("library.delete"), () => confirmDeleting(entry), { picture: "trash", class: "careful" }),
    ],
  ];
}

function rename({ id: interview, name, status: phase }) {
  openForm({
    title: t("library.rename"),
    text: phase === "completed" && t("library.rename_withdraws"),
    fields: [{ name: "name", label: t("details.name"), value: name, required: true }],
    submit: (values) => request({ kind: "edit", edits: [{ op: "describe", ...values }] }, { interview }).then(() => listing.refresh()),
  });
}

function confirmDeleting({ id: interview, name }) {
  openForm({
    title: t("library.delete_title", { name }),
    text: t("library.delete_text"),
    confirm: t("library.delete"),
    isDanger: true,
    submit: async () => {
      await call("delete", { interview });
      if (state.route.interview === interview) go("library", null);
      listing.refresh();
    },
  });
}
