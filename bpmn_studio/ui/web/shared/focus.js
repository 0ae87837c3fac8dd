// @ts-check
// When the control that had the keyboard is taken off the page, the keyboard goes to what that control worked on.

const HOMES = [
  [".panel, .review-bar", ".stage :is(.viewport, .sheet-of-text)"],
  [".card", ".search input"],
];
/** @type {{ control: Element, home: string } | null} */
let last = null;
let hadDialog = false;

/** @param {HTMLElement} root */
export function watchFocus(root) {
  root.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || target.closest("dialog")) return;
    const home = HOMES.find(([place]) => target.closest(place))?.[1];
    last = home ? { control: target, home } : null;
  });
}

export function recoverFocus() {
  const hasDialogGone = hadDialog;
  hadDialog = Boolean(document.querySelector("#studio dialog"));
  if (!last || hadDialog || document.activeElement !== document.body || (last.control.isConnected && !hasDialogGone)) return;
  const heir = last.control.isConnected ? last.control : document.querySelector(`#studio ${last.home}`);
  last = null;
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}
