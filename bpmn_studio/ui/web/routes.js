// Moving between pages. The server changes the address, and the page follows it.

import { complain } from "./controls.js";
import { h } from "./dom.js";
import { state } from "./state.js";
import { call } from "./wire.js";

export function go(page, interview = state.route.interview) {
  return call("go", { page, interview }).catch(complain);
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
