// The page for the language, the theme and the analyst.

import { lastChoice, useAnalyst } from "../shared/analyst.js";
import { destination } from "../chat/composer.js";
import { button, field, segments, select, spinner } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { Fetched } from "../shared/fetched.js";
import { icon } from "../shared/icons.js";
import { setLanguage, setTheme } from "../shared/preferences.js";
import { set, state } from "../shared/state.js";
import { call, newId } from "../shared/wire.js";
import { t } from "../shared/words.js";
import { findOllama, ollamaModel, ollamaOffer } from "./ollama.js";

const providers = new Fetched("providers", { keepsOld: true });
let picked = null;
let outcome = null;

export function settings() {
  const languages = ["en", "es"].map((language) => [language, t(`language.${language}`)]);
  const themes = ["system", "light", "dark"].map((theme) => [theme, t(`theme.${theme}`)]);
  const mounted = () => {
    picked = outcome = null;
    providers.refresh();
    if (state.about.analyst.provider !== "ollama") findOllama("", false);
  };
  return h(
    "div.page.narrow",
    { mounted },
    h("div.page-head", h("h1", t("page.settings"))),
    h(
      "section.box.stack",
      h("h2", t("settings.appearance")),
      h("div.setting", h("div", h("p", t("settings.language")), h("p.hint", t("settings.language_hint"))), segments(t("settings.language"), languages, state.language, setLanguage)),
      h("div.setting", h("p", t("settings.theme")), segments(t("settings.theme"), themes, state.theme, setTheme)),
    ),
    h("section.box.stack", h("h2", t("settings.analyst")), h("p.where", destination()), providers.show({}, null, analystForm)),
  );
}

async function attempt(work) {
  outcome = { isWaiting: true };
  set();
  outcome = await work().then(
    (text) => ({ text }),
    (error) => ({ text: error.message, isError: true }),
  );
  set();
}

async function testConnection(values) {
  const request = { ...values, request_id: newId() };
  let reply;
  do reply = await call("try_analyst", request);
  while (reply.text === undefined);
  return reply.text;
}

async function choose(values) {
  await useAnalyst(values);
  providers.refresh();
  return t("settings.in_use");
}

function analystForm(all) {
  // A choice that only lacks its key is offered again.
  const { provider: chosen, ...typed } = lastChoice() ?? {};
  const name = picked ?? chosen ?? state.about.analyst.provider;
  const provider = { ...(name === chosen && typed), ...(all.find((entry) => entry.name === name) ?? all[0]) };
  const valuesOf = (form) => Object.fromEntries(new FormData(form));
  const pick = (other) => {
    [picked, outcome] = [other, null];
    set();
  };
  const onchange = ({ target }) => pick(target.value);
  const isOllama = name === "ollama";
  const hint = name !== "embedded" ? t("settings.llm_hint") : !state.about.traced_to && t("settings.embedded_hint");
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() => choose(valuesOf(event.target)));
  };
  const input = (props) => h("input", { key: name, autocomplete: "off", spellcheck: "false", ...props });
  const model = input({ name: "model", value: provider.model, placeholder: provider.default_model });
  return h(
    "form.stack",
    { onsubmit },
    field(t("settings.provider"), select(all.map((entry) => [entry.name, entry.title]), { name: "provider", value: provider.name, onchange }), hint),
    !isOllama && ollamaOffer(() => pick("ollama")),
    name !== "embedded" && [
      isOllama ? h("div", { key: "ollama", mounted: () => findOllama(provider.address) }, ollamaModel(provider, model)) : field(t("settings.model"), model),
      field(t("settings.key"), input({ name: "key", type: "password", placeholder: provider.has_key ? t("settings.key_set") : "" }), t("settings.key_hint")),
      state.about.is_shared
        ? h("p.hint", t("settings.operator_address"))
        : field(t("settings.address"), input({ name: "address", type: "url", value: provider.address, placeholder: provider.default_address, onchange: ({ target }) => isOllama && findOllama(target.value) }), t("settings.address_hint")),
    ],
    h("div.row", h("button.button.primary", t("settings.use")), button(t("settings.test"), ({ currentTarget: { form } }) => attempt(() => testConnection(valuesOf(form))))),
    h("div", { role: "status" }, outcome && h("p.row.top", { class: outcome.isError ? "problem" : "verdict good" }, outcome.isWaiting ? [spinner(), t("settings.waiting")] : [icon(outcome.isError ? "alert" : "check"), h("span", outcome.text)])),
  );
}
