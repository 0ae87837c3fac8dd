// @ts-check
// Finds the steps and who does them in cells that were copied from a spreadsheet.

import { folded } from "./phrases.js";
import { inEveryLanguage } from "../shared/words.js";

/** @typedef {import("./pasting.js").Row} Row */

// A cell with a line break or a quotation mark in it comes in quotation marks.
const CELL = /(?:"((?:[^"]|"")*)"(?=[\t\r\n]|$)|([^\t\r\n]*))(\t|\r\n|[\r\n]|$)/g;

/** @param {string} text */
function cellsOf(text) {
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, after] of text.matchAll(CELL)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/\s+/g, " ").trim());
    if (after !== "\t") rows.push([]);
  }
  return rows.filter((row) => row.some(Boolean));
}

/** @type {(name: string, cell: string) => boolean} */
const isHeading = (name, cell) => new RegExp(`^(?:${inEveryLanguage(`outline.words.${name}`).join("|")})$`).test(folded(cell));

/**
 * Null if the text is a list: tabs that only indent, or follow a bullet, make no columns.
 * @type {(text: string, roles: string[]) => Row[]}
 */
export function rowsOfTable(text, roles) {
  const table = cellsOf(text);
  const isWorded = (/** @type {string} */ cell = "") => /\p{L}{2}/u.test(cell);
  const hasBrokenCell = /(?:^|[\t\n])"[^"]*\n/.test(text) && table.length < text.trim().split("\n").length;
  if (!hasBrokenCell && !table.some((row) => row.filter(isWorded).length > 1)) return null;
  const head = table[0].some((cell) => isHeading("step_column", cell) || isHeading("role_column", cell)) && table.length > 1 ? table.shift() : [];
  const columns = [...Array(Math.max(...table.map((row) => row.length))).keys()];
  const cells = (/** @type {number} */ column) => table.map((row) => row[column]).filter(Boolean);
  const worded = columns.filter((column) => cells(column).some(isWorded));
  const headed = (/** @type {string} */ name) => worded.find((column) => isHeading(name, head[column] ?? ""));
  const known = new Set(roles.map(folded));
  // Roles are known already, come again and again, and are shorter than steps.
  const likeness = (/** @type {number} */ column) => {
    const all = cells(column).map(folded);
    return (4 * all.filter((cell) => known.has(cell)).length) / all.length - new Set(all).size / table.length - all.join(" ").split(" ").length / all.length / 2;
  };
  const guessed = head.length || worded.length < 2 ? undefined : worded.slice(0, 3).toSorted((one, other) => likeness(other) - likeness(one))[0];
  const role = headed("role_column") ?? guessed;
  const step = headed("step_column") ?? worded.find((column) => column !== role) ?? role;
  const counter = columns.find((column) => column < step && cells(column).length && cells(column).every((cell) => /^\d+\.?$/.test(cell)));
  const others = columns.filter((column) => ![role, step, counter].includes(column));
  return table.map((row) => {
    const notes = others.filter((column) => row[column]).map((column) => (head[column] ? `${head[column]}: ${row[column]}` : row[column]));
    const who = role === step || role === undefined ? undefined : (row[role] ?? "");
    const words = row[step] || notes.shift();
    return { text: words ?? (who || row.join(" ").trim()), role: words && who, number: parseInt(row[counter]), description: notes.join("\n") || undefined, under: /** @type {Row[]} */ ([]) };
  });
}
