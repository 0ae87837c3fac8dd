// @ts-check
// Puts the rows in runs. The browser neither lays out nor paints a run that is out of sight, and an unchanged run is not patched.

import { h } from "../shared/dom.js";

/** @typedef {{ props: { key: string } }} Row */

const ROWS_IN_A_RUN = 24;
const ROW_HEIGHT = 28;

/** @type {Map<string, { rows: Row[], run: unknown }>} */
let drawn = new Map();

/** It depends on the row's key alone, so that a new line moves no other into another run. */
function beginsRun(/** @type {Row} */ { props: { key } }) {
  let hash = 0;
  for (let at = Math.max(0, key.length - 8); at < key.length; at += 1) hash = (hash * 31 + key.charCodeAt(at)) % 1000003;
  return hash % ROWS_IN_A_RUN === 0;
}

/** @param {Row[]} rows */
export function inRuns(rows) {
  /** @type {Map<string, Row[]>} */
  const runs = new Map();
  /** @type {Row[]} */
  let last = [];
  runs.set("", last);
  for (const row of rows) {
    if (beginsRun(row)) runs.set(row.props.key, (last = []));
    last.push(row);
  }
  const before = drawn;
  drawn = new Map();
  for (const [key, own] of runs) {
    const old = before.get(key);
    const isSame = old?.rows.length === own.length && own.every((row, index) => row === old.rows[index]);
    drawn.set(key, isSame ? old : { rows: own, run: h("div.run", { key, style: `contain-intrinsic-height: auto ${own.length * ROW_HEIGHT}px` }, own) });
  }
  return [...drawn.values()].map(({ run }) => run);
}
