// A window on the map that zooms, and pans by scrolling or dragging.
import { repeater } from "../controls.js";
import { html, setStyle } from "../dom.js";

const STEP = 1.5;
const MOST_ZOOM = 24;
const DRAG_PIXELS = 5;

export class Viewport {
  #zoom = 1;
  #window;

  constructor(picture) {
    this.picture = picture;
    this.#window = html("div.window", picture);
    const zoomButton = (text, label, factor) =>
      repeater(text, () => this.zoomBy(factor), { "aria-label": label, title: label });
    const buttons = [zoomButton("+", "Zoom in", STEP), zoomButton("−", "Zoom out", 1 / STEP)];
    this.element = html("div.viewport", this.#window, html("div.zoom", buttons));
    this.#window.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.#keepScrollWhileAway();
    this.#window.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  putButtonsIn([isRight, isLow]) {
    this.element.classList.toggle("zoom-right", Boolean(isRight));
    this.element.classList.toggle("zoom-high", !isLow);
  }

  zoomBy(factor) {
    this.zoomTo(this.#zoom * factor);
  }

  /** Keeps the point at (x, y) of the window where it is. */
  zoomTo(zoom, x = this.#window.clientWidth / 2, y = this.#window.clientHeight / 2) {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } =
      this.#window;
    const factor = Math.min(Math.max(zoom, 1), MOST_ZOOM) / this.#zoom;
    this.#zoom *= factor;
    // The picture grows along an axis only once the map fills the window that way.
    const { width, height } = this.picture.viewBox.baseVal;
    const slack = width / height / (clientWidth / clientHeight) || 1;
    const share = (filled) => `${Math.max(1, this.#zoom * Math.min(1, filled)) * 100}%`;
    setStyle(this.picture, { width: share(slack), height: share(1 / slack) });
    this.#window.scrollTo(
      (scrollLeft + x - scrollWidth / 2) * factor + this.#window.scrollWidth / 2 - x,
      (scrollTop + y - scrollHeight / 2) * factor + this.#window.scrollHeight / 2 - y,
    );
  }

  /** Pans, if need be, to show an element of the picture. The page itself stays put. */
  reveal(element) {
    const [box, frame] = [element, this.#window].map((each) => each.getBoundingClientRect());
    const dx = box.x + box.width / 2 - frame.x - frame.width / 2;
    const dy = box.y + box.height / 2 - frame.y - frame.height / 2;
    if (Math.abs(dx) > frame.width * 0.35 || Math.abs(dy) > frame.height * 0.35) {
      this.#window.scrollBy(dx, dy);
    }
  }

  /** A browser forgets the scrolling of an element that leaves the page. */
  #keepScrollWhileAway() {
    let kept = [0, 0];
    let isAway = false;
    this.#window.addEventListener("scroll", ({ target }) => {
      if (!isAway) kept = [target.scrollLeft, target.scrollTop];
    });
    new ResizeObserver(([{ contentRect }]) => {
      if (isAway && !this.#window.scrollLeft && !this.#window.scrollTop)
        this.#window.scrollTo(...kept);
      isAway = !contentRect.width;
    }).observe(this.#window);
  }

  #onWheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const frame = this.#window.getBoundingClientRect();
    const factor = Math.min(Math.max(Math.exp(-event.deltaY / 100), 1 / STEP), STEP);
    this.zoomTo(this.#zoom * factor, event.clientX - frame.x, event.clientY - frame.y);
  }

  #drag(start) {
    if (start.pointerType !== "mouse" || this.#zoom === 1) return;
    const { scrollLeft, scrollTop } = this.#window;
    const done = new AbortController();
    const follow = (event) => {
      const [dx, dy] = [start.clientX - event.clientX, start.clientY - event.clientY];
      if (Math.hypot(dx, dy) < DRAG_PIXELS) return;
      // The capture also keeps the drag from ending in a click on a territory.
      this.#window.setPointerCapture(event.pointerId);
      this.#window.scrollTo(scrollLeft + dx, scrollTop + dy);
    };
    addEventListener("pointermove", follow, { signal: done.signal });
    addEventListener("pointerup", () => done.abort(), { signal: done.signal });
  }
}
