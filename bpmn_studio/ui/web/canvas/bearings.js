// What tells a user where they are in a large diagram: lane names at the edge, and a map of the whole.

import { build, h, patch } from "../shared/dom.js";
import { holds } from "./geometry.js";

const [MAP_WIDTH, MAP_HEIGHT] = [190, 64];

export class Bearings {
  constructor(viewport) {
    this.viewport = viewport;
    this.lanes = [];
    this.names = build(h("div.lane-names", { "aria-hidden": true }));
    this.drawing = build(h("svg"));
    this.window = build(h("div.map-window"));
    this.map = build(h("div.map.floating", { "aria-hidden": true }, this.drawing, this.window));
    this.map.onpointerdown = (event) => {
      this.map.setPointerCapture(event.pointerId);
      this.jump(event);
    };
    this.map.onpointermove = (event) => event.buttons && this.map.hasPointerCapture(event.pointerId) && this.jump(event);
    viewport.element.append(this.names);
  }

  show(elements) {
    const drawn = Object.values(elements).filter((element) => element.box);
    const parents = new Set(drawn.map((element) => element.parent));
    this.lanes = drawn.filter((e) => e.label && ((e.family === "lane" && !parents.has(e.id)) || e.is_outside));
    patch(this.names, this.lanes.map((lane) => h("span", lane.label)));
    const { x, y, width, height } = this.viewport.box;
    this.ratio = Math.min(MAP_WIDTH / width, MAP_HEIGHT / height);
    const size = { viewBox: `${x} ${y} ${width} ${height}`, width: width * this.ratio, height: height * this.ratio };
    for (const [name, value] of Object.entries(size)) this.drawing.setAttribute(name, value);
    patch(this.drawing, drawn.map((element) => h("rect", { ...element.box, class: element.is_expanded ? "lane" : element.family })));
    this.follow();
  }

  follow() {
    const { x, y, scale, width, height, box } = this.viewport;
    this.lanes.forEach((lane, index) => {
      const [left, top] = [x + lane.box.x * scale, y + lane.box.y * scale];
      const [right, bottom] = [left + lane.box.width * scale, top + lane.box.height * scale];
      const isLost = lane.is_vertical ? top < -8 : left < -8;
      const { style } = this.names.children[index];
      style.visibility = isLost && right > 60 && bottom > 26 && bottom - top > 20 ? "visible" : "hidden";
      style.transform = `translate(${Math.round(Math.max(left, 0)) + 4}px, ${Math.round(Math.max(top, 0)) + 4}px)`;
    });
    this.map.hidden = box.width * scale <= width + 1 && box.height * scale <= height + 1;
    const shrunk = this.ratio / scale;
    Object.assign(this.window.style, {
      width: `${width * shrunk}px`,
      height: `${height * shrunk}px`,
      transform: `translate(${-x * shrunk - box.x * this.ratio}px, ${-y * shrunk - box.y * this.ratio}px)`,
    });
  }

  /** The id of the lane whose floating name lies over this point of the diagram. */
  laneNamedAt(point) {
    const { x, y, scale, element } = this.viewport;
    const { left, top } = element.getBoundingClientRect();
    const onScreen = { x: left + x + point.x * scale, y: top + y + point.y * scale };
    const isHit = (name) => name.style.visibility === "visible" && holds(name.getBoundingClientRect(), onScreen);
    return this.lanes[[...this.names.children].findIndex(isHit)]?.id;
  }

  jump({ clientX, clientY }) {
    const { viewport, ratio } = this;
    const { left, top } = this.drawing.getBoundingClientRect();
    const { box } = viewport;
    const isLow = box.height * viewport.scale <= viewport.height;
    const y = box.y + (isLow ? box.height / 2 : (clientY - top) / ratio);
    viewport.isUntouched = false;
    viewport.centre({ x: box.x + (clientX - left) / ratio, y, width: 0, height: 0 });
  }
}
