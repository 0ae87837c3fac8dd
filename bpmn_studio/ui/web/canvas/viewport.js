// Pans and zooms one SVG. Panning only moves a layer, so that the browser need not draw the diagram again.

import { iconButton } from "../shared/controls.js";
import { build, h } from "../shared/dom.js";
import { t } from "../shared/words.js";

const MARGIN = 24;
const CLICK_SLACK = 4;
const [SMALLEST, LARGEST, LARGEST_FIT] = [0.02, 3, 1.1];

export function parseSvg(text) {
  return document.importNode(new DOMParser().parseFromString(text, "image/svg+xml").documentElement, true);
}

export function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((b) => b.x)), Math.min(...boxes.map((b) => b.y))];
  return { x, y, width: Math.max(...boxes.map((b) => b.x + b.width)) - x, height: Math.max(...boxes.map((b) => b.y + b.height)) - y };
}

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  svg = null;

  /** `grab(point, event)` may return `{move, drop}` to take a drag for itself. `arrange` places an untouched view. */
  constructor({ grab = () => null, click = () => {}, moved = () => {}, arrange = () => this.fit(), fitWhole = () => this.fit() } = {}) {
    Object.assign(this, { grab, click, moved, arrange, fitWhole, isUntouched: true });
    this.pointers = new Map();
    this.sheet = build(h("div.sheet", { "aria-hidden": true }));
    this.element = build(h("div.viewport", { tabindex: 0, role: "application" }, this.sheet));
    this.element.onpointerdown = (event) => this.press(event);
    this.element.onpointermove = (event) => this.drag(event);
    this.element.onpointerup = this.element.onpointercancel = (event) => this.release(event);
    this.element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.element.onkeydown = (event) => this.key(event);
    new ResizeObserver(() => this.measure()).observe(this.element);
  }

  measure() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || (width === this.width && height === this.height)) return;
    const isOnlyTaller = width === this.width;
    Object.assign(this, { width, height });
    if (this.svg && this.isUntouched && !(isOnlyTaller && this.box.width * this.scale > width)) this.arrange();
    else if (this.svg) this.place(this.x, this.y, this.scale);
  }

  show(svg) {
    const { x, y, width, height } = svg.viewBox.baseVal;
    Object.assign(this, { svg, box: { x, y, width: width || 1, height: height || 1 } });
    this.sheet.replaceChildren(svg);
    this.drawnScale = null;
    this.place(this.x, this.y, this.scale);
  }

  /** (x, y) is where the diagram's own origin lies in the view. */
  place(x, y, scale, glides = false) {
    const { box, svg } = this;
    if (this.width) {
      x = Math.max(60 - (box.x + box.width) * scale, Math.min(x, this.width - 60 - box.x * scale));
      y = Math.max(60 - (box.y + box.height) * scale, Math.min(y, this.height - 60 - box.y * scale));
    }
    Object.assign(this, { x, y, scale });
    this.element.classList.toggle("glides", glides && scale === this.drawnScale);
    if (scale !== this.drawnScale) {
      svg.setAttribute("width", box.width * scale);
      svg.setAttribute("height", box.height * scale);
      this.drawnScale = scale;
    }
    this.sheet.style.transform = `translate(${Math.round(x + box.x * scale)}px, ${Math.round(y + box.y * scale)}px)`;
    this.moved();
  }

  scaleToFit(box = this.box) {
    return Math.max(SMALLEST, Math.min(LARGEST_FIT, (this.width - MARGIN) / box.width, (this.height - MARGIN) / box.height));
  }

  centre(box, scale = this.scale) {
    this.place(this.width / 2 - (box.x + box.width / 2) * scale, this.height / 2 - (box.y + box.height / 2) * scale, scale);
  }

  fit() {
    this.centre(this.box, this.scaleToFit());
  }

  /** The user's own choice of view, which stays as a zoom would. */
  fitOnRequest() {
    this.isUntouched = false;
    this.fitWhole();
  }

  /** Moves as little as it takes to show a box. Some pixels at the `right` and `bottom` may be covered. */
  reveal(box, { right = 0, bottom = 0, glides = true } = {}) {
    const shift = (axis, extent, room) => {
      const ends = (of) => [of[axis], of[axis] + of[extent]].map((place) => this[axis] + place * this.scale);
      const [[start, end], [first, last]] = [ends(box), ends(this.box)];
      if (start >= 0 && end <= room) return this[axis];
      const margin = Math.max(8, Math.min(room / 5, (room - (end - start)) / 2));
      if (start < 0 || end - start > room) return this[axis] + Math.min(margin - start, 8 - first);
      return this[axis] + Math.max(room - margin - end, room - 8 - last);
    };
    this.place(shift("x", "width", this.width - right), shift("y", "height", this.height - bottom), this.scale, glides);
  }

  pan(dx, dy) {
    this.isUntouched = false;
    this.place(this.x + dx, this.y + dy, this.scale);
  }

  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = Math.max(SMALLEST, Math.min(LARGEST, this.scale * factor));
    this.isUntouched = false;
    this.place(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
  }

  inView({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  inDiagram(event) {
    const { x, y } = this.inView(event);
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }

  press(event) {
    if (!this.svg || event.button > 1 || event.target.closest("button, textarea")) return;
    this.element.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.inView(event));
    const isAlone = this.pointers.size === 1;
    const taker = isAlone && event.button === 0 && this.grab(this.inDiagram(event), event);
    this.gesture?.taker?.drop?.(null);
    this.gesture = { from: this.inView(event), hasMoved: !isAlone, taker };
  }

  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const { gesture } = this;
    const now = this.inView(event);
    gesture.hasMoved ||= Math.hypot(now.x - gesture.from.x, now.y - gesture.from.y) > CLICK_SLACK;
    if (!gesture.hasMoved) return;
    this.pointers.set(event.pointerId, now);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    if (other) this.zoom(apart(now) / apart(last), other.x, other.y);
    else if (gesture.taker) gesture.taker.move(this.inDiagram(event));
    else this.pan(now.x - last.x, now.y - last.y);
  }

  release(event) {
    if (!this.pointers.delete(event.pointerId) || this.pointers.size) return;
    const { hasMoved, taker } = this.gesture;
    const point = event.type === "pointerup" ? this.inDiagram(event) : null;
    this.gesture = null;
    if (hasMoved && taker) taker.drop(point);
    else if (!hasMoved && point) this.click(point, event);
  }

  wheel(event) {
    if (!this.svg) return;
    event.preventDefault();
    const unit = event.deltaMode ? 16 : 1;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    const { x, y } = this.inView(event);
    const [isLow, isWide] = [this.box.height * this.scale <= this.height, this.box.width * this.scale > this.width];
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-Math.max(-25, Math.min(25, dy)) / 120), x, y);
    else if (!dx && (event.shiftKey || (isLow && isWide))) this.pan(-dy, 0);
    else this.pan(-dx, -dy);
  }

  key(event) {
    if (event.target !== this.element || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] }[event.key];
    if (step) this.pan(...step);
    else if (event.key === "+" || event.key === "=") this.zoom(1.25);
    else if (event.key === "-") this.zoom(0.8);
    else if (event.key === "0") this.fitOnRequest();
    else return;
    event.preventDefault();
  }

  buttons(...more) {
    return h(
      "div.zoom.floating",
      iconButton("minus", t("diagram.zoom_out"), () => this.zoom(0.8)),
      iconButton("add", t("diagram.zoom_in"), () => this.zoom(1.25)),
      iconButton("fit", t("diagram.fit"), () => this.fitOnRequest()),
      more,
    );
  }
}
