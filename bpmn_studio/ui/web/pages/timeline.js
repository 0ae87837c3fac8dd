// The list of turns that the history and the trace share, newest first.

import { button, complain } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { set, state } from "../shared/state.js";
import { showEarlier } from "../shared/turns.js";
import { t, when } from "../shared/words.js";

let choice = {};

export function chosenTurn() {
  return choice.interview === state.view.id ? choice.number : state.view.turn;
}

export function chooseTurn(number) {
  choice = { interview: state.view.id, number };
  set();
}

export function summary({ said, changes, lines, action }) {
  if (action === "restore") return lines[0];
  if (action === "undo" || action === "redo") return [lines[0], changes[0]].filter(Boolean).join(" ");
  return said || changes[0] || (action === "begin" ? t("history.began") : lines[0]) || t("history.question");
}

export function timeline(names = new Map(), ...before) {
  const row = (record) => {
    const { number, at, user, changes } = record;
    const details = [when(at), user, changes.length > 0 && t("history.changes", { count: changes.length })].filter(Boolean);
    return h(
      "li",
      { key: number },
      h(
        "button",
        { type: "button", "aria-current": number === chosenTurn(), onclick: () => chooseTurn(number) },
        h("span.number", number),
        h("span.what", names.has(number) && h("span.status.named", names.get(number)), h("span.summary", summary(record)), h("span.hint", details.join(" · "))),
      ),
    );
  };
  return h(
    "section.timeline",
    { "aria-label": t("history.turns") },
    before,
    h("ol.plain", state.turns.toReversed().map(row)),
    state.turns[0].number > 1 && button(t("chat.earlier"), () => showEarlier().catch(complain), { look: "link" }),
  );
}
