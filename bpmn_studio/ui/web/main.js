// Starts the page, and draws it whenever the state changes.

import { routeInAddress, writeAddress } from "./shared/address.js";
import { resumeAnalyst } from "./shared/analyst.js";
import { keepScroll } from "./chat/chat.js";
import { say } from "./chat/composer.js";
import { blank, complain, loading, toast } from "./shared/controls.js";
import { dialog } from "./shared/dialogs.js";
import { build, h, patch } from "./shared/dom.js";
import { recoverFocus, watchFocus } from "./shared/focus.js";
import { enableGestures } from "./canvas/gestures.js";
import { header } from "./pages/header.js";
import { history } from "./pages/history.js";
import { library } from "./pages/library.js";
import { isDark, loadPreferences } from "./shared/preferences.js";
import { arrive, followHistory, link } from "./shared/routes.js";
import { settings } from "./pages/settings.js";
import { drawWith, set, state } from "./shared/state.js";
import { trace } from "./pages/trace.js";
import { keepWatching, unsentMessages } from "./shared/turns.js";
import { call, listen } from "./shared/wire.js";
import { learn, t } from "./shared/words.js";
import { shortcuts, workbench } from "./pages/workbench.js";

const PAGES = { interview: workbench, history, trace, library, settings };
const root = build(h("div", { id: "studio" }));

export function start({ styles, sentences }) {
  learn(sentences);
  loadPreferences();
  document.head.append(build(h("style", styles)));
  document.body.prepend(root);
  // On the body, and before Streamlit's own single-key shortcuts hear of it.
  document.body.addEventListener("keydown", (event) => {
    event.stopPropagation();
    shortcuts(event);
  });
  root.addEventListener("pointerdown", ({ target }) => state.menu && !target.closest(".menu-holder") && set({ menu: null }));
  enableGestures();
  watchFocus(root);
  drawWith(draw);
  followHistory();
  listen(follow);
  keepWatching();
}

function follow({ page, about }, isNewVisit) {
  if (isNewVisit) resumeAnalyst(about.user_name);
  const isFirst = !state.about;
  if (JSON.stringify(about) !== JSON.stringify(state.about)) set({ about });
  if (isNewVisit) requestAnimationFrame(() => call("page_is_up").catch(complain));
  if (isFirst) {
    arrive({ ...routeInAddress(), page });
    for (const { interview, action, ...how } of unsentMessages()) say(action, { ...how, interview: interview ?? state.route.interview });
  }
  // On reconnecting, Streamlit puts back the address at which the tab was opened.
  writeAddress(state.route);
}

function page() {
  const { route, view, problem } = state;
  if (route.page === "library" || route.page === "settings") return PAGES[route.page]();
  const waysOut = h("div.row", link("interview", null, { class: "button primary" }, t("library.new")), link("library", null, { class: "button" }, t("page.library")));
  if (problem) return blank("alert", t("cannot_open"), h("p", { role: "alert" }, problem), waysOut);
  if (view || (route.page === "interview" && (!route.interview || state.isNew))) return PAGES[route.page]();
  return route.interview ? loading() : blank("clock", t("nothing_open"), waysOut);
}

function draw() {
  if (!state.about) return;
  root.className = isDark() ? "bpmn-dark" : "";
  // Setting it, even to what it was, makes the browser style the whole page again.
  if (document.documentElement.lang !== state.language) document.documentElement.lang = state.language;
  const title = [state.route.page === "interview" ? state.view?.name : t(`page.${state.route.page}`), "BPMN Studio"].filter(Boolean).join(" · ");
  if (document.title !== title) document.title = title;
  patch(root, [header(), state.isStalled && h("p.stalled", { role: "status" }, t("stalled")), h("main", { key: state.route.page }, page()), dialog(), toast(), h("p.unseen", { role: "status" }, state.announcement)]);
  keepScroll();
  recoverFocus();
}
