// The analyst that the user has chosen. After a reload, or in a new tab, text must not go to the one that they turned away from.

import { complain, notify } from "./controls.js";
import { recall, remember, state } from "./state.js";
import { call, newId } from "./wire.js";

/** The key stays on the server, under a name that only this tab knows. An address may hold a secret too. */
export async function useAnalyst({ key, ...choice }) {
  const tab = newId();
  await call("use_analyst", { tab, key, ...choice });
  remember("analyst", { tab, ...choice }, "sessionStorage");
  remember(`analyst.${state.about.user_name}`, /[@?]/.test(choice.address ?? "") ? { provider: "embedded" } : choice);
}

export function lastChoice(user = state.about.user_name) {
  return recall("analyst", "sessionStorage") ?? recall(`analyst.${user}`);
}

export function resumeAnalyst(user) {
  const choice = lastChoice(user);
  if (choice) call("resume_analyst", { tab: "", ...choice }, { goesFirst: true }).then((notice) => notice && notify(notice, true), complain);
}
