// @ts-check
// The outline beside the diagram. A keystroke redraws its list, and nothing else of the page.

import { button, loading } from "../shared/controls.js";
import { asText } from "./copying.js";
import { deleteLines } from "./deleting.js";
import { build, h, patch } from "../shared/dom.js";
import { draft, paintWith } from "./draft.js";
import { startDrag } from "./dragging.js";
import { press, pressButton } from "./keys.js";
import { blockAt, keyOf } from "./lines.js";
import { paste } from "./pasting.js";
import { rows } from "./rows.js";
import { inRuns } from "./runs.js";
import { follow, save } from "./saving.js";
import { newlySelected, selectedRange, shareSelection } from "./selecting.js";
import { may, set, state } from "../shared/state.js";
import { suggestions } from "./suggestions.js";
import { type } from "./typing.js";
import { t } from "../shared/words.js";

/** @type {HTMLElement} */
const list = build(h("div.lines", { role: "list" }));
/** @type {WeakSet<object>} */
const resumed = new WeakSet();
let isPainting = false;
let hovered = "";

const keyAround = (/** @type {EventTarget} */ node) => /** @type {Element} */ (node).closest(".line")?.getAttribute("data-key");
const indexOf = (/** @type {Event} */ { target }) => {
  const key = keyAround(target);
  return draft().lines.findIndex((line) => keyOf(line) === key);
};

/** Whether the outline is in sight. After a reload it is, if it was before or has something unsaved. */
export function isOutlining() {
  const open = draft();
  if (!resumed.has(open) && open.isOpen) state.tab = "steps";
  resumed.add(open);
  if (open.isOpen !== (state.tab === "steps")) {
    open.isOpen = !open.isOpen;
    open.keep();
  }
  return open.isOpen;
}

export function startOutlining() {
  const open = draft();
  const selected = open.lines.find(({ id }) => id === state.selection.at(-1));
  if (selected) open.goTo(selected, null);
  open.wantedCaret = Infinity;
  set({ tab: "steps", panel: state.panel === "inspector" ? null : state.panel });
}

export function outlinePane() {
  const open = draft();
  follow(open);
  const selected = open.saved && newlySelected(open);
  if (selected) open.goTo(selected, null);
  // The list must be on the page before it can take the caret.
  queueMicrotask(() => {
    paint();
    if (selected) list.querySelector(".is-current")?.scrollIntoView({ block: "nearest" });
  });
  list.setAttribute("aria-label", t("outline.title"));
  const keys = ["enter", "tab", "move", "slash", "escape"].map((name) => h("span", h("kbd", t(`outline.key.${name}`)), " ", t(`outline.does.${name}`)));
  return h(
    "section.outline",
    { "aria-label": t("outline.title") },
    open.saved ? h("div.lines-holder", list) : !open.problem && loading(),
    open.problem && h("div.problem", { role: "alert" }, h("p", open.saved ? t("outline.unsaved", { reason: open.problem }) : open.problem), open.saved && button(t("chat.retry"), () => save(open), { look: "link" })),
    open.held && heldNotice(open),
    h("p.outline-keys.hint", { id: "outline-help" }, may("edit") && keys),
  );
}

/** @param {import("./draft.js").Draft} open */
function heldNotice(open) {
  const { consent } = open.held;
  const goAhead = () => {
    open.hasConsented = true;
    open.edit(open.lines.slice(), { focus: open.line });
  };
  const choices = h("div.row", consent && button(t("edit.consent"), goAhead, { look: "primary" }), button(t("outline.retreat"), () => open.retreat()));
  return h("div.held.stack.tight", { role: "alert" }, h("p", consent ?? t("outline.held")), choices);
}

function paint() {
  const open = draft();
  if (!open.saved || !list.isConnected) return;
  const hadFocus = list.contains(document.activeElement);
  if (open.wantedCaret !== null) open.caret = open.wantedCaret;
  isPainting = true;
  patch(list, inRuns(rows(open, [hovered, keyAround(document.activeElement)])));
  // Not a property of the row: setting a field's value, even to what it is, can end an accent that is half typed.
  const fields = new Map([...list.querySelectorAll("textarea")].map((each) => [keyAround(each), each]));
  for (const line of open.lines) {
    const own = fields.get(keyOf(line));
    if (own && own.value !== line.text) own.value = line.text;
  }
  const field = fields.get(open.at);
  if (open.wantedCaret !== null || (hadFocus && !list.contains(document.activeElement))) {
    open.caret = Math.min(open.caret ?? Infinity, field.value.length);
    open.wantedCaret = null;
    field.focus({ preventScroll: true });
    field.setSelectionRange(open.caret, open.caret);
    field.closest(".line").scrollIntoView({ block: "nearest" });
  }
  for (const shown of field.closest(".line").querySelectorAll(".options-of-line, .options-of-line [aria-selected=true]")) shown.scrollIntoView({ block: "nearest" });
  isPainting = false;
}

paintWith(paint);

list.onkeydown = (event) => press(draft(), event);

list.oninput = (event) => {
  const open = draft();
  const field = /** @type {HTMLTextAreaElement} */ (event.target);
  // The browser's own undo can reach a line that the caret has left.
  if (indexOf(event) !== open.index) field.value = open.lines[indexOf(event)].text;
  else {
    open.caret = field.selectionStart;
    type(open, field.value.replace(/[\r\n\t]/g, " "), open.caret, /** @type {InputEvent} */ (event).inputType === "insertText");
  }
};

list.addEventListener("focusin", (event) => {
  const open = draft();
  const line = open.lines[indexOf(event)];
  if (isPainting || !line || !(event.target instanceof HTMLTextAreaElement)) return;
  open.caret = event.target.selectionStart;
  open.goTo(line, null);
  open.textOnArrival = line.text;
  paint();
  shareSelection(open);
});

list.addEventListener("focusout", (event) => {
  if (isPainting || list.contains(/** @type {Node} */ (event.relatedTarget))) return;
  const open = draft();
  // Another window has the keyboard for now, and will give it back to this line.
  if (document.activeElement === event.target) return;
  Object.assign(open, { caret: null, anchor: null });
  setTimeout(() => {
    save(open);
    paint();
  });
});

// So that a click finds a field to put the caret in.
list.onpointerover = ({ target, buttons }) => {
  if (buttons || hovered === (keyAround(target) ?? hovered)) return;
  hovered = keyAround(target);
  paint();
};

list.onpointerdown = (event) => {
  if (may("edit") && /** @type {Element} */ (event.target).closest(".handle")) startDrag(event, draft(), list, indexOf(event));
};

// A click beside the words, or on a button of the line, leaves the keyboard in the line.
list.onmousedown = (event) => {
  const open = draft();
  const target = /** @type {HTMLElement} */ (event.target);
  const line = open.lines[indexOf(event)];
  if (!line || target.closest(".handle")) return;
  const anchor = event.shiftKey && open.caret !== null && keyOf(line) !== open.at ? (open.anchor ?? open.at) : null;
  open.anchor = null;
  if (target.localName === "textarea" && !anchor) return paint();
  event.preventDefault();
  if (!target.closest(".options-of-line")) open.goTo(line, Infinity);
  open.anchor = anchor;
  paint();
  shareSelection(open);
};

list.onclick = (event) => {
  const open = draft();
  const { does, option } = /** @type {HTMLElement} */ (/** @type {Element} */ (event.target).closest("[data-does]"))?.dataset ?? {};
  const index = indexOf(event);
  const line = open.lines[index];
  if (!does || !line || event.detail > 1) return;
  if (does === "choose") return suggestions(open)?.options[Number(option)].choose();
  open.goTo(line, Infinity);
  if (does === "delete") deleteLines(open, blockAt(open.lines, open.index));
  else pressButton(open);
};

list.onpaste = (event) => {
  if (may("edit") && paste(draft(), event.clipboardData.getData("text/plain"))) event.preventDefault();
};

list.oncopy = list.oncut = (event) => {
  const open = draft();
  if (!open.anchor) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", asText(open, selectedRange(open)));
  if (event.type === "cut" && may("edit")) deleteLines(open, selectedRange(open));
};
