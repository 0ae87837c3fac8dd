// @ts-check
// Turns the line with the caret into another kind.

import { atDepth, blankStep, blockEnd, hasChildren, isActivity, keyOf, newLine, siblingBefore } from "./lines.js";
import { t } from "../shared/words.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */

/**
 * It stays the same row, so that a key which is already on its way lands in it.
 * @type {(line: Line, kind: string, fields?: Partial<Line>) => Line}
 */
export function asKind(line, kind, fields = {}) {
  return newLine(kind, line.depth, { key: keyOf(line), ...fields });
}

/** @type {(draft: Draft, kind: string, fields?: Partial<Line>) => void} */
export function become(draft, kind, fields = {}) {
  const { lines, index, line } = draft;
  if (kind === "handler") return attach(draft, fields);
  const made = asKind(line, kind, fields);
  if (kind !== "parallel" && fields.variant !== "event") return draft.edit(lines.with(index, made), { focus: made });
  const first = kind === "parallel" ? blankStep(lines, index, line.depth + 2) : newLine("wait", line.depth + 2, { variant: "message" });
  draft.edit(lines.toSpliced(index, 1, made, newLine("branch", line.depth + 1), first), { focus: first });
}

/**
 * A deadline or a failure belongs to the step above. With its words given, the caret goes on to what happens then.
 * @type {(draft: Draft, fields: Partial<Line>) => void}
 */
function attach(draft, fields) {
  const { lines, index, line } = draft;
  const host = siblingBefore(lines, index);
  const isRace = lines[host]?.kind === "wait" && fields.variant !== "error" && !hasChildren(lines, host);
  if (!isRace && !isActivity(lines[host])) return draft.decline(t("outline.hint.no_host"));
  const depth = line.depth + (isRace ? 2 : 1);
  const event = isRace ? asKind({ ...line, depth }, "wait", { text: fields.text ?? "", variant: fields.variant }) : asKind({ ...line, depth }, "handler", fields);
  const added = event.text ? [event, blankStep(lines, index, depth + (isRace ? 0 : 1))] : [event];
  const branch = () => newLine("branch", line.depth + 1);
  // A wait cannot be interrupted: it and its deadline race each other.
  const before = isRace ? [newLine("decision", line.depth, { variant: "event" }), branch(), ...atDepth([lines[host]], depth), branch()] : lines.slice(host, index);
  const after = lines.toSpliced(host, blockEnd(lines, index) - host, ...before, ...added);
  draft.edit(after.map((each) => (isRace && each.target === lines[host].id ? { ...each, target: before[0].id } : each)), { focus: added.at(-1) });
}
