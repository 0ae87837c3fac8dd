// One modal dialog at a time.

import { button, field, iconButton, select, spinner } from "./controls.js";
import { h } from "./dom.js";
import { set, state } from "./state.js";
import { newId } from "./wire.js";
import { t } from "./words.js";

/** `content` is called on every draw. */
export function openDialog(title, content, look = "", closed = () => {}) {
  set({ dialog: { key: newId(), title, content, look, closed }, menu: null });
}

export function closeDialog() {
  document.querySelector("#studio dialog")?.close();
}

export function dialog() {
  if (!state.dialog) return null;
  const { key, title, content, look, closed } = state.dialog;
  const mounted = (node) => {
    node.showModal();
    const first = node.querySelector("input, textarea, select") ?? node.querySelector(".button.primary");
    first?.focus();
    if (first?.type === "text") first.select();
  };
  const onclose = () => {
    if (state.dialog?.key === key) set({ dialog: null });
    closed();
  };
  const head = h("div.dialog-head", h("h2", { id: "dialog-title" }, title), iconButton("close", t("close"), closeDialog));
  return h("dialog", { key, class: look, "aria-labelledby": "dialog-title", mounted, onclose }, head, content());
}

/** Stays open, with what was typed and the reason, if `submit` fails. */
export function openForm({ title, text, fields = [], confirm = t("save"), isDanger = false, submit, closed = () => {} }) {
  let problem = null;
  let isSending = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    const opened = state.dialog;
    const values = Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()]));
    [isSending, problem] = [true, null];
    set();
    try {
      await submit(values);
      if (state.dialog === opened) closeDialog();
    } catch (error) {
      problem = error.message;
    }
    isSending = false;
    set();
  };
  const confirming = () => h("button.button", { class: isDanger ? "danger" : "primary" }, isSending && spinner(), confirm);
  const form = () =>
    h(
      "form.stack",
      { onsubmit },
      text && h("p", text),
      fields.filter(Boolean).map(input),
      problem && h("p.problem", { role: "alert" }, problem),
      h("div.row.end", button(t("cancel"), closeDialog), confirming()),
    );
  openDialog(title, form, "", closed);
}

function input({ label, hint, options, rows, ...props }) {
  if (options) return field(label, select(options, props), hint);
  if (rows) return field(label, h("textarea", { rows, ...props }), hint);
  return field(label, h("input", { type: "text", autocomplete: "off", pattern: props.required && ".*\\S.*", ...props }), hint);
}
