// What stands where the diagram will be.

import { chooseFiles, focusComposer, say } from "../chat/composer.js";
import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { downloadTemplate } from "../shared/files.js";
import { icon } from "../shared/icons.js";
import { startOutlining } from "../outline/pane.js";
import { may, state } from "../shared/state.js";
import { create, isBusy } from "../shared/turns.js";
import { t } from "../shared/words.js";

const EXAMPLES = { invoice: "file", checkout: "cart", appointment: "calendar", onboarding: "people" };

function example([name, picture]) {
  const onclick = () => {
    if (isBusy()) return;
    // If this fails, so does the message, which says why.
    if (!state.route.interview) create(t(`example.${name}.title`)).catch(() => {});
    say({ kind: "say", text: t(`example.${name}.text`) });
    focusComposer();
  };
  return h("button.example", { type: "button", onclick }, icon(picture), h("strong", t(`example.${name}.title`)), h("span", t(`example.${name}.note`)));
}

export function comingSoon(...more) {
  return h("div.welcome", h("div.blank", icon("tidy"), h("h2", t("start.soon")), more));
}

export function welcome() {
  const typeSteps = may("edit") && button(t("outline.begin"), startOutlining, { look: "link" });
  if (!may("edit") || state.view?.question) return comingSoon(typeSteps);
  return h(
    "div.welcome",
    h("h2", t("start.title")),
    h("p.lead", t("start.text")),
    h("h3", t("start.examples")),
    h("div.examples", Object.entries(EXAMPLES).map(example)),
    h("h3", t("start.existing")),
    h("button.drop", { type: "button", onclick: chooseFiles }, icon("upload"), h("strong", t("start.drop")), h("span", t("start.kinds"))),
    h("div.row.links", typeSteps, button(t("files.step_table"), () => downloadTemplate("xlsx"), { look: "link" })),
  );
}
