// A picture, with tags and lines over it. Places are in the picture's own pixels.
import { button, patch } from "../controls.js";
import { fill, html, setStyle, svg } from "../dom.js";

export class Overlay {
  #canvas = html("canvas", { role: "img", "aria-label": "Your picture" });
  #lines = svg("svg", { "aria-hidden": "true" });
  #tags = html("div");
  #sheet = html("div.sheet", this.#canvas, this.#lines, this.#tags);
  element = html("div.picture", this.#sheet);
  /** Gets the place of a click beside every tag and line. */
  onPlace;

  constructor() {
    this.#canvas.addEventListener("click", (event) => this.onPlace?.(this.placeOf(event)));
  }

  /** The page's policy allows no image from memory, but a canvas may draw one. */
  async load(content, { width, height, digit_height }) {
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    const bitmap = await createImageBitmap(new Blob([bytes]));
    Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d").drawImage(bitmap, 0, 0, width, height);
    bitmap.close();
    this.#lines.setAttribute("viewBox", `0 0 ${width} ${height}`);
    setStyle(this.#sheet, { "--aspect": width / height, "--digit": digit_height / width });
  }

  placeOf({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const scale = this.#canvas.width / box.width;
    return { x: Math.round((clientX - box.x) * scale), y: Math.round((clientY - box.y) * scale) };
  }

  /** A button around the marker at `place`. Its text stands beside it, so that both can be read. */
  tag({ x, y }, { text, label, colour, kinds, ...more }) {
    const style = {
      left: `${(100 * Math.min(Math.max(x / this.#canvas.width, 0.01), 0.99)).toFixed(2)}%`,
      top: `${(100 * Math.min(Math.max(y / this.#canvas.height, 0.01), 0.99)).toFixed(2)}%`,
      "--fill": colour,
      "--ink": inkOn(colour),
    };
    const attributes = { type: "button", "aria-label": label, title: label, style, ...more };
    const selector = ["button.tag", ...kinds.filter(Boolean)].join(".");
    return html(selector, attributes, text !== "" && html("span", text));
  }

  line(from, to, kind, onclick) {
    const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
    return svg(
      `g.${kind}`,
      { onclick },
      ["line.reach", "line.casing", "line"].map((each) => svg(each, ends)),
    );
  }

  /** A tag's handlers may be kept from the last time, so they must read the current state. */
  show(tags, lines = []) {
    patch(this.#tags, tags);
    fill(this.#lines, lines);
  }

  /** A button that turns one of the picture's looks on and off. */
  toggle(text, look) {
    const onclick = ({ target }) => {
      target.ariaPressed = String(this.element.classList.toggle(look));
    };
    return button(text, onclick, { "aria-pressed": "false" });
  }
}

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 120 ? "#000" : "#fff";
}
