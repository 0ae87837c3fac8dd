// Buttons, fields, menus and notices.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { set, state } from "./state.js";
import { t } from "./words.js";

/** The second click of a double click is dropped: by then another button may stand where the first one did. */
export function button(label, action, { picture, look = "", ...props } = {}) {
  const onclick = (event) => event.detail < 2 && action(event);
  return h("button.button", { type: "button", class: look, onclick, ...props }, picture && icon(picture), h("span", label));
}

export function iconButton(picture, label, onclick, props = {}) {
  return h("button.icon-button", { type: "button", title: label, "aria-label": label, onclick, ...props }, icon(picture));
}

export function field(label, control, hint) {
  return h("div.field", h("label", h("span.field-name", label), control), hint && h("p.hint", hint));
}

/** `options` are [value, label] pairs. */
export function select(options, props) {
  return h("select", props, options.map(([value, label]) => h("option", { key: value, value }, label)));
}

export function segments(label, options, chosen, choose) {
  const segment = ([value, text]) => h("button", { type: "button", "aria-pressed": value === chosen, onclick: () => choose(value) }, text);
  return h("div.segments", { role: "group", "aria-label": label }, options.map(segment));
}

export function status(phase) {
  return h("span.status", { class: phase }, phase === "completed" && icon("check"), t(`phase.${phase}`));
}

export function spinner() {
  return h("span.spinner", { "aria-hidden": true });
}

export function loading() {
  return h("p.loading", { role: "status" }, spinner(), t("loading"));
}

export function blank(picture, title, ...rest) {
  return h("div.blank", icon(picture), h("h2", title), rest);
}

/** `opener` makes the button from the properties that it needs. */
export function menu(name, opener, items) {
  const isOpen = state.menu === name;
  const props = { "aria-haspopup": "menu", "aria-expanded": isOpen, onclick: () => set({ menu: isOpen ? null : name }) };
  const mounted = (node) => node.querySelector("button:enabled")?.focus();
  return h("div.menu-holder", opener(props), isOpen && h("div.menu", { role: "menu", mounted, onkeydown: moveInMenu }, items()));
}

export function item(label, action, { picture, note, ...props } = {}) {
  const onclick = (event) => {
    closeMenu(event.currentTarget);
    action();
  };
  return h("button", { type: "button", role: "menuitem", onclick, ...props }, picture && icon(picture), h("span", label), note && h("small", note));
}

export function divider() {
  return h("hr");
}

function closeMenu(inside) {
  inside.closest(".menu-holder").firstChild.focus();
  set({ menu: null });
}

function moveInMenu(event) {
  const items = [...event.currentTarget.querySelectorAll("button:enabled")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape" || event.key === "Tab") closeMenu(event.currentTarget);
  else if (step) items.at((items.indexOf(event.target) + step) % items.length).focus();
  else return;
  if (event.key !== "Tab") event.preventDefault();
  event.stopPropagation();
}

let fading;

export function notify(text, isError = false) {
  clearTimeout(fading);
  set({ toast: { text, isError } });
  fading = setTimeout(() => set({ toast: null }), isError ? 15000 : 4000);
}

export function complain(error) {
  if (!error.isDeclined) notify(error.message, true);
}

export function toast() {
  const { text, isError } = state.toast ?? {};
  const close = iconButton("close", t("close"), () => set({ toast: null }));
  return h("div.toasts", { role: "alert" }, text && h("div.toast", { class: isError && "error" }, icon(isError ? "alert" : "check"), h("p", text), close));
}
