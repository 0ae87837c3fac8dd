// Steps through one way in which the process can go, on the diagram.

import { bringIntoView } from "./canvas.js";
import { complain, iconButton, notify, select } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { set, state, tabWithDiagram } from "../shared/state.js";
import { call } from "../shared/wire.js";
import { nameOf, t } from "../shared/words.js";

let askedAbout = null;

export async function playScenario(index = 0, { isAsked = false } = {}) {
  const { hash } = state.process;
  const all = await call("scenarios", { interview: state.view.id }).catch(complain);
  if (!all || hash !== state.process?.hash) return;
  if (!all[index]) return notify(t("scenario.none"));
  set({ tab: tabWithDiagram(), panel: null, selection: [] });
  stepTo({ all, index, isAsked }, isAsked ? all[index].stops.length - 1 : 0);
}

/** While the chat asks about a scenario, the diagram shows it. */
export function followWalkThrough() {
  const index = state.view.scenario;
  if (index === askedAbout) return;
  askedAbout = index;
  if (index !== null) playScenario(index, { isAsked: true });
  else if (state.scenario?.isAsked) set({ scenario: null });
}

function stepTo({ all, index, isAsked }, stop) {
  const { path, stops } = all[index];
  const at = stops[stop];
  if (at === undefined) return;
  set({ scenario: { all, index, isAsked, path, stop, at } });
  bringIntoView([path[at]]);
}

export function scenarioBar() {
  const { scenario } = state;
  if (!scenario) return null;
  const { all, index, path, stop, at } = scenario;
  const count = all[index].stops.length;
  const element = state.process.elements[path[at]];
  const onchange = ({ target }) => stepTo({ all, index: Number(target.value) }, 0);
  return h(
    "div.scenario",
    { role: "group", "aria-label": t("scenario.title") },
    select(all.map(({ title }, i) => [String(i), `${i + 1}. ${title}`]), { value: String(index), onchange, "aria-label": t("scenario.title") }),
    iconButton("left", t("scenario.back"), () => stepTo(scenario, stop - 1), { "aria-disabled": stop === 0 }),
    iconButton("right", t("scenario.next"), () => stepTo(scenario, stop + 1), { "aria-disabled": stop === count - 1 }),
    h("p", { role: "status" }, h("span.hint", `${stop + 1}/${count} `), nameOf(element), element.role && h("span.hint", ` · ${element.role}`)),
    iconButton("close", t("close"), () => set({ scenario: null })),
  );
}
