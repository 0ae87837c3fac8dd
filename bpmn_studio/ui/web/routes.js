// Moving between pages. The page changes at once, and the server brings the address into line.

import { complain } from "./controls.js";
import { h } from "./dom.js";
import { set, state } from "./state.js";
import { open } from "./turns.js";
import { call } from "./wire.js";

export function go(page, interview = state.route.interview) {
  const going = call("go", { page, interview }).catch(complain);
  arrive({ page, interview }, null);
  return going;
}

/** `created` is the interview that the first action on an empty page has just started. */
export function arrive(route, created) {
  const before = state.route;
  if (route.page === before.page && route.interview === before.interview) return;
  const isNew = before.page !== null && before.interview === null && route.interview === created;
  set({ route, created: isNew ? created : null });
  if (route.page !== before.page) set({ menu: null, dialog: null });
  if (route.interview !== before.interview) open(route.interview, isNew);
}

export function address(page, interview) {
  const root = location.pathname.replace(/\/(library|history|trace|settings)\/?$/, "/").replace(/\/?$/, "/");
  const query = interview ? `?interview=${encodeURIComponent(interview)}` : "";
  return `${root}${page === "interview" ? "" : page}${query}`;
}

/** A real link, so that it can be opened in another tab. */
export function link(page, interview, props, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(page, interview);
  };
  return h("a", { href: address(page, interview), onclick, ...props }, children);
}
