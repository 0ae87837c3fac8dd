// What lies where in the drawing, from the positions that the server sends with it.

import { around } from "./viewport.js";

const BAND = 30;

export const isFrame = (element) => element.family === "lane" || element.family === "pool";

export const middle = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

export function boxOf({ box, points }) {
  return box ?? (points ? around(points.map(([x, y]) => ({ x, y, width: 0, height: 0 }))) : null);
}

export function holds(box, { x, y }) {
  return Boolean(box) && x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/** The part that takes a click: of a lane, or a pool with content, only the band with its name. */
export function handleOf(element) {
  if (!isFrame(element) || element.is_outside) return element.box;
  return element.is_vertical ? { ...element.box, height: BAND } : { ...element.box, width: BAND };
}

function distance({ x, y }, [ax, ay], [bx, by]) {
  const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
  const share = Math.max(0, Math.min(1, along));
  return Math.hypot(x - ax - share * (bx - ax), y - ay - share * (by - ay));
}

/** The smallest thing under a point. A line wins over the sub-process that it runs in. */
export function elementAt(elements, point, reach) {
  let [best, least] = [null, Infinity];
  for (const element of Object.values(elements)) {
    const { box, points, label_box } = element;
    let size = Infinity;
    if (box && holds(handleOf(element), point)) size = box.width * box.height;
    else if (holds(label_box, point)) size = 15000;
    else if (points?.some((end, i) => i && distance(point, points[i - 1], end) < reach)) size = 16000;
    if (size < least) [best, least] = [element, size];
  }
  return best;
}

export function laneAt(elements, point) {
  const lanes = Object.values(elements).filter((element) => element.family === "lane" && holds(element.box, point));
  return lanes.sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height)[0];
}
