// @ts-check
// Makes lines of a pasted list, or of cells from a spreadsheet. Only bullets and numbers are dropped.

import { atDepth, blankStep, blockEnd, holdsSteps, isInFlow, isSplit, newLine, stopsPath } from "./lines.js";
import { folded, isAlongside, isAnswer, isQuestion, opening, splitAtArrow, splitAtColon, triggerOf, wholeLine } from "./phrases.js";
import { knownRoles, numbered } from "./suggestions.js";
import { rowsOfTable } from "./tables.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("./lines.js").Line} Line */
/**
 * @typedef {{ text: string, indent?: number, number?: number, role?: string, description?: string, under: Row[] }} Row
 * A row from a table with a column of roles has a `role`, if only an empty one, and none is looked for in its words.
 */

const MARK = /^(?:[-*+•◦▪·–—o§]\s+|[•◦▪]|(\d+)[.)]\s+|(\d+)\t|\d+(?:\.\d+)+\.?\s+|[a-z][.)]\s+)?(?:\[[ x]\]\s+)?/;

/**
 * Returns false for a few words, which go into the line as if they were typed.
 * @type {(draft: Draft, text: string) => boolean}
 */
export function paste(draft, text) {
  const { lines, index, line } = draft;
  const roles = knownRoles(draft);
  const rows = rowsOfTable(text, roles) ?? rowsOfList(text);
  const isBlank = line.kind === "step" && !line.text && !draft.isSaved(line) && blockEnd(lines, index) === index + 1;
  if (!rows.length || (!/\S\s*[\n\r\t]\s*\S/.test(text) && !isBlank)) return false;
  const isInside = holdsSteps(line) && !isSplit(line);
  const at = isInside ? index + (lines[index + 1]?.kind === "start" ? 2 : 1) : isBlank || stopsPath(line) ? index : blockEnd(lines, index);
  const reader = new Reader(isBlank ? line.role : blankStep(lines, at, 0).role, roles);
  reader.flow(rows, 0);
  const pasted = reader.finish(draft);
  const depth = line.depth + (isInside ? 1 : 0);
  const added = atDepth(pasted, depth + pasted[0].depth);
  draft.edit(lines.toSpliced(at, isBlank ? 1 : 0, ...added), { focus: added.findLast(isInFlow) ?? added.at(-1) });
  return true;
}

/** @type {(text: string) => Row[]} */
function rowsOfList(text) {
  /** @type {Row[]} */
  const around = [{ text: "", indent: -1, under: [] }];
  for (const raw of text.split(/\r\n|[\n\r]/).filter((each) => each.trim())) {
    const indent = raw.match(/^\s*/)[0].replaceAll("\t", "    ").length;
    const [mark, dotted, tabbed] = raw.trim().match(MARK);
    const row = { text: raw.trim().slice(mark.length).trim() || raw.trim(), indent, number: Number(dotted ?? tabbed), under: /** @type {Row[]} */ ([]) };
    while (around.at(-1).indent >= indent) around.pop();
    around.at(-1).under.push(row);
    around.push(row);
  }
  return around[0].under;
}

class Reader {
  /** @type {Line[]} */
  lines = [];
  /** @type {Map<number, string>} The ids of the rows that had numbers. */
  numbers = new Map();

  /**
   * @param {string} role Whoever does the step above.
   * @param {string[]} roles
   */
  constructor(role, roles) {
    this.role = role;
    this.roles = roles;
  }

  /** @type {(kind: string, depth: number, row: Row, fields?: Partial<Line>) => void} */
  add(kind, depth, { number }, fields = {}) {
    const line = newLine(kind, depth, { ...fields, text: (fields.text ?? "").replace(/\s+/g, " ").trim() });
    if (number && isInFlow(line) && !this.numbers.has(number)) this.numbers.set(number, line.id);
    this.lines.push(line);
  }

  /** A "Yes:" or a "No:" after a question is its answer, even if it is not indented. */
  flow(/** @type {Row[]} */ rows, /** @type {number} */ depth) {
    let isAsked = false;
    for (const row of rows) {
      /** @type {boolean} */
      const isBranch = isAsked && isAnswer(splitAtColon(row.text)?.[0] ?? "");
      if (isBranch) this.answer(row, depth + 1);
      else this.row(row, depth);
      isAsked = isBranch || isQuestion(row.text);
    }
  }

  /** @type {(row: Row, depth: number) => void} */
  answer(row, depth) {
    const [condition, rest] = splitAtColon(row.text) ?? splitAtArrow(row.text) ?? [row.text, ""];
    this.add("branch", depth, row, { text: condition });
    this.body(row, rest, depth + 1);
  }

  /** What follows a colon, with the rows under it. */
  body(/** @type {Row} */ row, /** @type {string} */ rest, /** @type {number} */ depth) {
    this.flow(rest ? [{ ...row, text: rest }] : row.under, depth);
  }

  /** @type {(row: Row, depth: number) => void} */
  row(row, depth) {
    const aside = row.text.match(/^(.*?\S)\s{2,}(\S[^:]*:.*)$/);
    const hasDeadline = aside && !aside[1].endsWith(":") && opening(splitAtColon(aside[2])?.[0] ?? "")?.kind === "handler";
    const [head, tail] = hasDeadline ? aside.slice(1) : (opening(splitAtColon(row.text)?.[0] ?? "")?.kind !== "handler" && splitAtArrow(row.text)) || [];
    if (head) return this.flow([{ ...row, text: head }, { text: tail, under: [] }], depth);
    const whole = wholeLine(tail ?? row.text);
    if (whole?.kind === "parallel") {
      this.add("parallel", depth, row);
      for (const strand of row.under) {
        this.add("branch", depth + 1, strand);
        this.flow(isAlongside(strand.text) ? strand.under : [strand], depth + 2);
      }
    } else if (whole) {
      this.add(whole.kind, depth, row, { text: whole.number ? String(whole.number) : "" });
      this.flow(row.under, depth);
    } else this.worded(row, depth);
  }

  /** @type {(row: Row, depth: number) => void} */
  worded(row, depth) {
    const [words, rest] = splitAtColon(row.text) ?? [];
    const meant = words && row.role === undefined && opening(words);
    if (meant?.kind === "handler") {
      this.add("handler", depth + 1, row, meant);
      return this.body(row, rest, depth + 2);
    }
    if (meant && meant.kind !== "step" && rest) {
      this.add(meant.kind, depth, row, { text: rest, variant: meant.kind === "wait" ? triggerOf(rest) : undefined });
      return this.flow(row.under, meant.kind === "phase" ? depth + 1 : depth);
    }
    const hasRole = meant?.role && rest;
    if (isQuestion(row.text)) {
      this.add("decision", depth, row, { text: row.text });
      for (const answer of row.under) this.answer(answer, depth + 1);
      return;
    }
    const named = hasRole ? meant.role : row.role;
    if (named) this.role = this.roles.find((role) => folded(role) === folded(named)) ?? named;
    this.add("step", depth, row, { text: hasRole ? rest : row.text, role: this.role, description: row.description });
    this.flow(row.under, depth);
  }

  /** A jump's number is that of a pasted row if they had numbers, or else the step's in the process. */
  finish(/** @type {Draft} */ draft) {
    const steps = numbered(draft);
    const counted = steps.length ? steps.map(({ line, number }) => [number, line.id]) : this.lines.filter(({ kind }) => kind === "step" || kind === "phase").map(({ id }, index) => [index + 1, id]);
    const ids = new Map(/** @type {[number, string][]} */ ([...counted, ...this.numbers]));
    return this.lines.map((line) => (line.kind === "go_to" && ids.has(Number(line.text)) ? { ...line, text: "", target: ids.get(Number(line.text)) } : line));
  }
}
