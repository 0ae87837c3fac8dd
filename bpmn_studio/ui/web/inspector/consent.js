// @ts-check
// Sends an edit by hand, and asks first if it would do much more than it names.

import { openForm } from "../shared/dialogs.js";
import { request } from "../shared/turns.js";
import { t } from "../shared/words.js";

/**
 * Rejects with `isDeclined` if the user says no.
 * @param {...object} edits
 */
export async function edit(...edits) {
  try {
    await request({ kind: "edit", edits, asks_first: true });
  } catch (/** @type {any} */ error) {
    if (error.code !== "needs_consent") throw error;
    await new Promise((resolve, reject) => {
      const submit = () => request({ kind: "edit", edits }).then(resolve);
      const closed = () => reject(Object.assign(new Error(), { isDeclined: true }));
      openForm({ title: t("edit.consent_title"), text: error.message, confirm: t("edit.consent"), submit, closed });
    });
  }
}
