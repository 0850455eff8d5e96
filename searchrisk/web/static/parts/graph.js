// The players' chances over a game. It is drawn in the screen's pixels, so its text keeps its size.
import { playerTag } from "../board/tokens.js";
import { fill, html, svg } from "../dom.js";

const [LEFT, RIGHT, TOP, BOTTOM, HEIGHT] = [40, 14, 34, 22, 170];
const FLAGS = 10;
const FLAG_GAP = 27;
const TICK_GAP = 40;
const PIXELS_A_POINT = 3;

export class Graph {
  #picture = svg("svg", { height: HEIGHT, role: "img", "aria-label": "The chances of winning" });
  #legend = html("div.row.legend");
  #cursor = svg("path.cursor");
  element = html("div.graph", this.#picture, this.#legend);
  #shown;
  #step = 0;
  #width = 0;

  /** `onStep` gets the step that is clicked. */
  constructor(onStep) {
    this.#picture.addEventListener("click", ({ target, clientX }) => {
      const x = clientX - this.#picture.getBoundingClientRect().x;
      const clicked = Math.round(((x - LEFT) / (this.#width - LEFT - RIGHT)) * this.#lastStep);
      onStep(Number(target.closest(".flag")?.dataset.step ?? clicked));
    });
    new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width;
      this.#draw();
    }).observe(this.element);
  }

  show(table, review, faults) {
    this.#shown = { table, review, faults: faults.slice(0, FLAGS) };
    const playing = table.players.filter((_, seat) => review.chances[seat]);
    const entry = (player) => {
      const line = svg("path", { d: "M0,5h24", ...pen(table, table.players.indexOf(player)) });
      return html("span.player", playerTag(table, player), svg("svg.sample", line));
    };
    fill(this.#legend, playing.map(entry), html("span.muted", "by round"));
    this.#draw();
  }

  follow(step) {
    this.#step = step;
    if (!this.#shown) return;
    this.#cursor.setAttribute("d", `M${this.#x(step)},${TOP - 4}V${HEIGHT - BOTTOM + 4}`);
    for (const flag of this.#picture.querySelectorAll(".flag")) {
      flag.classList.toggle("current", Number(flag.dataset.step) === step);
    }
  }

  get #lastStep() {
    return Math.max(this.#shown.review.decisions.length, 1);
  }

  #x(step) {
    return LEFT + ((this.#width - LEFT - RIGHT) * step) / this.#lastStep;
  }

  #draw() {
    if (!this.#shown || !this.#width) return;
    const level = (chance) => [
      svg("path.grid", { d: `M${LEFT},${y(chance)}H${this.#width - RIGHT}` }),
      svg("text.level", { x: LEFT - 5, y: y(chance) }, `${chance * 100}%`),
    ];
    const axes = [[0, 0.5, 1].map(level), this.#rounds()];
    fill(this.#picture, axes, this.#lines(), this.#cursor, this.#flags());
    this.follow(this.#step);
  }

  #rounds() {
    const { decisions } = this.#shown.review;
    let free = 0;
    return decisions.map(({ round, step }) => {
      const x = this.#x(step);
      if (round === decisions[step - 1]?.round || x < free) return null;
      free = x + TICK_GAP;
      return [
        svg("path.grid", { d: `M${x},${TOP}V${HEIGHT - BOTTOM + 4}` }),
        svg("text", { x, y: HEIGHT - 9 }, round),
      ];
    });
  }

  #lines() {
    const { table, review, faults } = this.#shown;
    const all = review.decisions.length;
    const every = Math.ceil((PIXELS_A_POINT * all) / this.#width);
    const flagged = new Set(faults.map(({ step }) => step));
    const isDrawn = (step) => step % every === 0 || step === all || flagged.has(step);
    return review.chances.map((line, seat) => {
      const points = line?.flatMap((at, step) => (isDrawn(step) ? [this.#x(step), y(at)] : []));
      return line && svg("polyline", { points: points.join(" "), ...pen(table, seat) });
    });
  }

  /** The faults' numbers stand in a row above the lines, pushed apart where they would touch. */
  #flags() {
    const { table, review, faults } = this.#shown;
    let free = 0;
    return faults
      .toSorted((a, b) => a.step - b.step)
      .map((fault, index) => {
        const { step, player } = fault;
        const last = this.#width - RIGHT - (faults.length - 1 - index) * FLAG_GAP;
        const x = Math.min(Math.max(this.#x(step), free), last);
        free = x + FLAG_GAP;
        const seat = table.players.indexOf(player);
        const spot = [this.#x(step), y(review.chances[seat][step])];
        return svg(
          "g.flag",
          { "data-step": step },
          svg("path", { d: `M${x},14L${spot[0]},${TOP}L${spot}` }),
          svg("circle", { cx: x, cy: 14, r: 11, stroke: table.styles[seat].line }),
          svg("text", { x, y: 14 }, faults.indexOf(fault) + 1),
        );
      });
  }
}

const y = (chance) => HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * chance;

const pen = ({ styles }, seat) => ({
  class: "pen",
  stroke: styles[seat].line,
  "stroke-dasharray": styles[seat].dashes,
});
