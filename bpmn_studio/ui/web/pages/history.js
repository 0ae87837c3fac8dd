// The page on which any two versions are compared, and one is named or restored.

import { Bearings } from "../canvas/bearings.js";
import { button, field, select } from "../shared/controls.js";
import { openForm } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { Fetched } from "../shared/fetched.js";
import { copyInterview } from "./header.js";
import { go } from "../shared/routes.js";
import { may, set, state } from "../shared/state.js";
import { chooseTurn, chosenTurn, summary, timeline } from "./timeline.js";
import { request } from "../shared/turns.js";
import { parseSvg, Viewport } from "../canvas/viewport.js";
import { call } from "../shared/wire.js";
import { t } from "../shared/words.js";

const SIGNS = { added: "+", removed: "−", changed: "~" };
const named = new Fetched("named_versions", { keepsOld: true });
const compared = new Fetched("compare");
const panes = { before: newPane(), after: newPane() };
let base = {};

function newPane() {
  const shown = { view: new Viewport({ arrange, moved: () => follow(shown) }) };
  shown.bearings = new Bearings(shown.view);
  return shown;
}

function visiblePanes() {
  return Object.values(panes).filter(({ view }) => view.svg && view.width && view.element.isConnected);
}

/** Both open on what differs, at one size that can be read. */
function arrange() {
  const wanted = ({ view, focus }) => (!focus || view.scaleToFit() > 0.6 ? view.scaleToFit() : Math.max(view.scaleToFit(), Math.min(0.7, view.scaleToFit(focus) * 0.9)));
  const scale = Math.min(...visiblePanes().map(wanted));
  for (const { view, focus } of visiblePanes()) {
    const { box } = view;
    const within = (axis, extent, room) => {
      const size = Math.min(box[extent], room / scale);
      const start = focus ? focus[axis] + (focus[extent] - size) / 2 : box[axis];
      return { [axis]: Math.max(box[axis], Math.min(start, box[axis] + box[extent] - size)), [extent]: size };
    };
    view.centre({ ...within("x", "width", view.width), ...within("y", "height", view.height) }, scale);
  }
}

/** Zooming one zooms the other. */
function follow(shown) {
  shown.bearings.follow();
  const other = visiblePanes().find(({ view }) => Math.abs(view.scale / shown.view.scale - 1) > 1e-6);
  if (other && !shown.view.isUntouched) other.view.zoom(shown.view.scale / other.view.scale);
}

function pane(name, title, side, other) {
  const shown = panes[name];
  const { view } = shown;
  if (side.svg && shown.side !== side) {
    Object.assign(shown, { side, focus: side.focus ?? other.focus });
    view.isUntouched = true;
    view.show(parseSvg(side.svg));
    shown.bearings.show(side.elements);
    queueMicrotask(arrange);
  }
  view.element.setAttribute("aria-label", title);
  return h("figure.version", { key: name, class: !side.svg && "empty" }, h("figcaption", title), side.svg ? [view.element, view.buttons()] : h("p.hint", t("history.nothing_drawn")));
}

export function history() {
  const { id: interview, turn: latest, based_on } = state.view;
  const names = new Map(named.get({ interview }, null)?.map(({ number, name }) => [number, name]));
  const turn = chosenTurn();
  const against = base.interview === interview ? base.value : "previous";
  const older = against === "previous" ? Math.max(1, turn - 1) : against === "as_is" ? null : Number(against);
  const caption = (number) => (number === null ? t("history.as_is") : [t("history.turn", { number }), names.get(number)].filter(Boolean).join(" · "));
  const numbers = [...new Set([...state.turns.map(({ number }) => number), ...names.keys()])].sort((a, b) => b - a);
  const described = (number) => {
    const record = state.turns.find((other) => other.number === number);
    return record && !names.has(number) ? `${caption(number)} · ${summary(record).slice(0, 50)}` : caption(number);
  };
  const options = [["previous", t("history.previous")], ...(based_on ? [["as_is", t("history.as_is")]] : []), ...numbers.map((number) => [String(number), described(number)])];
  const onchange = ({ target }) => {
    base = { interview, value: target.value };
    set();
  };
  const shortcuts = names.size > 0 && h("div.row.versions", [...names].map(([number, name]) => button(name, () => chooseTurn(number), { look: "option" })));
  return h(
    "div.split",
    timeline(names, shortcuts),
    h(
      "section.comparison",
      { "aria-label": t("history.comparison") },
      h(
        "div.row.comparison-head",
        h("h2", caption(turn)),
        field(t("history.compare_with"), select(options, { value: against, onchange })),
        may("edit") && button(t("history.name"), () => nameVersion(turn, names.get(turn)), { picture: "pencil" }),
        may("edit") && button(t("history.restore"), () => restore(turn), { picture: "undo", disabled: turn === latest }),
        button(t("history.to_be"), () => copyInterview(interview, true, turn), { picture: "branch", title: t("history.to_be_hint") }),
      ),
      compared.show({ interview, older, newer: turn }, null, ({ before, after, differences }) => [
        h("div.differences", { tabindex: 0, role: "group", "aria-label": t("history.in_words") }, differences.length ? h("ul.plain", differences.map(difference)) : h("p.hint", t("history.same"))),
        differences.length > 0 && pane("before", caption(older), before, after),
        pane("after", caption(turn), after, before),
      ]),
    ),
  );
}

function difference({ kind, text }) {
  return h("li", { class: kind }, h("span.sign", { "aria-hidden": true }, SIGNS[kind]), text);
}

function nameVersion(turn, value = "") {
  openForm({
    title: t("history.name"),
    fields: [{ name: "name", label: t("history.version_name"), value, hint: value && t("history.name_hint") }],
    submit: ({ name }) => call("name_version", { interview: state.view.id, turn, name }).then(() => named.refresh()),
  });
}

function restore(turn) {
  openForm({
    title: t("history.restore_title", { number: turn }),
    text: t("history.restore_text"),
    confirm: t("history.restore"),
    submit: () => request({ kind: "restore", turn }).then(() => go("interview")),
  });
}
