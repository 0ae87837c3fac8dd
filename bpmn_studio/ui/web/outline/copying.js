// @ts-check
// Selected lines as text for the clipboard, in the words that pasting reads.

import { numbered } from "./suggestions.js";
import { t } from "../shared/words.js";

/** @typedef {import("./lines.js").Line} Line */

/** @type {(draft: import("./draft.js").Draft, range: import("./lines.js").Range) => string} */
export function asText(draft, { from, to }) {
  const numbers = new Map(numbered(draft).map(({ line, number }) => [line.id, number]));
  const lines = draft.lines.slice(from, to).filter(({ kind }) => kind !== "gap" && kind !== "start");
  const target = (/** @type {string} */ id) => numbers.get(id) ?? draft.lines.find((line) => line.id === id)?.text ?? "";
  const words = (/** @type {Line} */ { id, kind, text, role, target: goal }) => {
    const number = numbers.has(id) ? `${numbers.get(id)}. ` : "";
    if (kind === "step") return `${number}${role ? `${role}: ` : ""}${text}`;
    if (kind === "branch" || kind === "handler") return `${text || t("outline.lead.branch")}:`;
    if (kind === "go_to") return `${t("outline.lead.go_to")} ${target(goal)}`;
    if (kind === "parallel") return t("outline.lead.parallel");
    return ["phase", "wait", "end"].includes(kind) ? `${number}${t(`outline.lead.${kind}`)}${text ? `: ${text}` : ""}` : text;
  };
  return lines.map((line) => "  ".repeat(line.depth - draft.lines[from].depth) + words(line)).join("\n");
}
