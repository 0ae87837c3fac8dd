// @ts-check
// A browser goes through all of a diagram for every frame, even one that only shows a typed letter.
// So beside the outline, the parts of a large diagram that are far out of view are not displayed.

import { boxOf } from "./geometry.js";
import { state } from "../shared/state.js";

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

const MANY_STEPS = 60;

/** @type {{ svg: SVGElement, area: Box }} With no area, all is displayed. */
let displayed = { svg: null, area: null };

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) => one.x < other.x + other.width && other.x < one.x + one.width && one.y < other.y + other.height && other.y < one.y + one.height;

/** @type {(outer: Box, inner: Box) => boolean} */
const holds = (outer, inner) => outer.x <= inner.x && outer.y <= inner.y && outer.x + outer.width >= inner.x + inner.width && outer.y + outer.height >= inner.y + inner.height;

/** @param {any} viewport */
export function cull({ svg, x, y, scale, width, height }) {
  const view = { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
  const isWanted = state.tab === "steps" && state.process?.step_count >= MANY_STEPS;
  const area = displayed.svg === svg ? displayed.area : null;
  if (isWanted ? area && holds(area, view) && area.width < 4 * view.width : !area) return;
  displayed = { svg, area: isWanted ? { x: view.x - view.width, y: view.y - view.height, width: 3 * view.width, height: 3 * view.height } : null };
  for (const part of svg.querySelectorAll(".bpmn-element")) {
    const element = state.process?.elements[part.dataset.id];
    const box = isWanted && element && boxOf(element);
    part.style.display = box && !overlap(box, displayed.area) ? "none" : "";
  }
}
