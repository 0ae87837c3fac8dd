// The sentences of locales/ui.toml, with their gaps filled.

import { state } from "./state.js";

let sentences = {};

export function learn(given) {
  sentences = given;
}

export function t(key, values = {}) {
  const singular = values.count === 1 && sentences[`${key}_one.${state.language}`];
  const sentence = singular || sentences[`${key}.${state.language}`];
  if (sentence === undefined) throw new Error(`There is no sentence ${key}`);
  return sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** For words that are understood whichever language the page is in. */
export function inEveryLanguage(key) {
  return ["es", "en"].map((language) => sentences[`${key}.${language}`]);
}

const dateFormats = {};

export function when(moment) {
  dateFormats[state.language] ??= new Intl.DateTimeFormat(locale(), { dateStyle: "medium", timeStyle: "short" });
  return dateFormats[state.language].format(new Date(moment));
}

export function figure(number) {
  return number.toLocaleString(locale(), { maximumFractionDigits: 1 });
}

function locale() {
  return navigator.language.startsWith(state.language) ? navigator.language.split("@")[0] : state.language;
}

export function nameOf(element) {
  const name = element.label || t(`kind.${element.kind}`);
  return element.number ? `${element.number}. ${name}` : name;
}
