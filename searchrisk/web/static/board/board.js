// The map with its armies. It reports clicks and hovering by territory name, and knows no rules.
import { fill, html, setStyle, svg } from "../dom.js";
import { own } from "../lookup.js";
import { teamLetter } from "../sides.js";
import { armies } from "../words.js";
import { drawMarks, drawSpotlight, placesOf } from "./arrows.js";
import { drawAtlas } from "./atlas.js";
import { distance, emptiestCorner, nearestTowards } from "./geometry.js";
import { formsOf, LINE, leaderTo, MARGIN, placeNames } from "./names.js";
import { drawNetwork } from "./network.js";
import { drawSigns, playerTag, TOKEN_RADIUS, UNOWNED_SHAPE } from "./tokens.js";
import { Viewport } from "./viewport.js";
import { WORLDS } from "./world.js";

// A token's radius on the screen.
const USUAL_PIXELS = 13;
const LEGIBLE_PIXELS = 7;
// The tip names what is under the pointer, so the names need not make way for these marks.
const PASSING_LAYER = "hover";
const DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function stateOf(position, name) {
  const holding = own(position.territories, name);
  const isAmong = (names) => names?.includes(name) ?? false;
  return {
    holding,
    team: teamLetter(position, holding?.owner),
    frozen: isAmong(position.blizzards),
    hidden: isAmong(position.hidden),
    portal: isAmong(position.portals),
    taken: isAmong(position.taken),
    capital: Object.keys(position.capitals ?? {}).find((each) => position.capitals[each] === name),
  };
}

const remarks = ({ team, capital, hidden, portal, taken }) =>
  [
    capital && `the capital of ${capital}`,
    team && `team ${team}`,
    hidden && "hidden by fog",
    portal && "a portal",
    taken && "just taken, so it cannot attack",
  ].filter(Boolean);

export class Board {
  onPick = () => {};
  /** May return a promise of more to say about the territory under the pointer. */
  onHover = () => {};

  #picture = svg("svg.map", { role: "group", "aria-label": "The board", "data-repeats": "" });
  #viewport = new Viewport(this.#picture);
  #tip = html("div.tip", { hidden: true });
  #arrows = svg("g.marks");
  #badges = svg("g.marks");
  #leaders = svg("path.leaders");
  #spotlights = svg("g.marks");
  #marks = new Map();
  #spots = [];
  #radius = USUAL_PIXELS;
  #pixel = 1;
  #chosen = [];
  #namesLook;
  #ground;
  #hovered;
  #zoomChosen;

  constructor() {
    this.element = html("div.board", this.#viewport.element, this.#tip);
    new ResizeObserver(() => this.#rescale()).observe(this.#picture);
  }

  show(table, position) {
    const isNewMap = table.mapKey !== this.table?.mapKey;
    this.table = table;
    this.position = position;
    if (isNewMap) this.#drawGround();
    for (const spot of this.#spots) this.#drawHolding(spot);
    this.#hover(this.element.matches(":hover") ? this.#hovered : undefined);
  }

  /** Replaces one layer of marks; see drawMarks. */
  mark(layer, marks) {
    if (!marks.length && !this.#marks.get(layer)?.length) return;
    this.#marks.set(layer, marks);
    this.#drawMarks();
  }

  /** Gives the named territories a class, and takes it from the others. */
  highlight(kind, names) {
    const chosen = new Set(names);
    for (const { name, land, token } of this.#spots) {
      for (const element of [land, token]) element.classList.toggle(kind, chosen.has(name));
    }
    if (kind !== "chosen" || String(names) === String(this.#chosen)) return;
    this.#chosen = names;
    this.#drawMarks();
  }

  /** The territories' names, continent by continent, each close to the one before. */
  tour() {
    const { centres } = this.#ground;
    const visited = [];
    for (const continent of this.table.continents) {
      const left = [...continent.territories];
      let here = [0, 0];
      while (left.length) {
        left.sort((a, b) => distance(here, centres[b]) - distance(here, centres[a]));
        visited.push(left.pop());
        here = centres[visited.at(-1)];
      }
    }
    return visited.map((index) => this.table.territories[index]);
  }

  /** Pans to a territory, or to where a move happens. */
  reveal({ territory, to }) {
    const spot = this.#spots[this.table.numbers.get(territory ?? to)];
    if (spot) this.#viewport.reveal(spot.token);
  }

  /** Like `reveal`, and zooms a large map in until its names show. */
  closeUp(move) {
    const lack = this.#ground.roomForNames / this.#scale();
    if (!this.table.name && lack > 1) this.#viewport.zoomBy(1.02 * lack);
    this.reveal(move);
  }

  /** Pixels to a unit of the map. */
  #scale() {
    const { width, height } = this.#picture.getBoundingClientRect();
    const box = this.#picture.viewBox.baseVal;
    return Math.min(width / box.width, height / box.height);
  }

  #drawGround() {
    const { table } = this;
    const ground = own(WORLDS, table.name) ? drawAtlas(table) : drawNetwork(table);
    this.#ground = ground;
    this.#spots = table.territories.map((name, index) => this.#makeSpot(name, index));
    this.#spots[0].token.tabIndex = 0;
    this.#marks.clear();
    [this.#chosen, this.#namesLook] = [[], undefined];
    this.#hover(undefined);
    const [width, height] = table.size.map((side) => side + 2 * MARGIN);
    this.#picture.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
    const parts = (part) =>
      svg(
        `g.${part}s`,
        this.#spots.map((spot) => spot[part]),
      );
    fill(
      this.#picture,
      ground.below,
      svg("g.layer", parts("land"), ground.above, this.#spotlights),
      svg(
        "g.layer",
        this.#leaders,
        this.#arrows,
        parts("token"),
        parts("emblem"),
        parts("tag"),
        this.#badges,
      ),
    );
    this.element.classList.toggle("world", table.name !== null);
    this.#viewport.putButtonsIn(emptiestCorner(ground.centres, table.size));
    this.#zoomChosen = false;
    this.#viewport.zoomTo(1);
    this.#rescale();
  }

  #makeSpot(name, index) {
    const { centres, lands, names } = this.#ground;
    const style = { "--x": `${centres[index][0]}px`, "--y": `${centres[index][1]}px` };
    const [land, shape, digits] = [lands[index], svg("path"), svg("text.digits")];
    const attributes = { style, role: "button", tabindex: -1, "data-territory": name };
    const emblem = svg("g.emblem", { style, "aria-hidden": "true" });
    const token = svg("g.token", attributes, shape, digits);
    land.style.setProperty("--tint", this.table.tints[this.table.homes[index]]);
    for (const element of [land, token]) {
      element.addEventListener("click", (event) => this.onPick(name, event));
      element.addEventListener("pointerenter", (event) => {
        if (event.pointerType === "mouse") this.#hover(name);
      });
      element.addEventListener("pointerleave", () => this.#hover(undefined));
    }
    token.addEventListener("keydown", (event) => this.#onKey(index, event));
    // The whole board is one stop for Tab, at the territory last visited.
    token.addEventListener("focus", () => {
      for (const spot of this.#spots) spot.token.tabIndex = spot.token === token ? 0 : -1;
      if (token.matches(":focus-visible")) this.#hover(name);
    });
    token.addEventListener("blur", () => this.#hover(undefined));
    const tag = svg("text.name", { "aria-hidden": "true", visibility: "hidden" });
    return { name, land, token, shape, digits, emblem, tag, forms: names[index].flatMap(formsOf) };
  }

  #onKey(index, event) {
    const direction = DIRECTIONS[event.key];
    if (!direction && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    if (!direction) return this.onPick(this.#spots[index].name, event);
    this.#spots[nearestTowards(this.#ground.centres, index, direction)]?.token.focus();
  }

  #drawHolding(spot) {
    const { name, land, token, shape, digits, emblem } = spot;
    const state = stateOf(this.position, name);
    const { holding, frozen, hidden } = state;
    const text = (frozen && "❄") || (hidden && "?") || String(holding?.armies ?? "");
    const style = this.table.styles[this.table.players.indexOf(holding?.owner)];
    // Left alone, an unchanged territory costs the browser no layout and no painting.
    const look = JSON.stringify([state, style]);
    if (look === spot.look) return;
    spot.look = look;
    for (const element of [land, token]) {
      setStyle(element, { "--owner": style?.fill ?? "", "--ink": style?.text ?? "" });
      element.classList.toggle("held", Boolean(holding));
      element.classList.toggle("frozen", frozen);
      element.classList.toggle("fogged", hidden);
    }
    fill(emblem, drawSigns(state));
    const facts = [...(holding ? [holding.owner, armies(holding.armies)] : []), ...remarks(state)];
    token.ariaLabel = facts.length ? `${name}: ${facts.join(", ")}` : name;
    shape.setAttribute("d", style?.shape ?? UNOWNED_SHAPE);
    digits.textContent = text;
    digits.style.fontSize = `${Math.min(18, 40 / Math.max(text.length, 1))}px`;
  }

  /** Tokens and names keep their size on the screen, as far as the map has room. */
  #rescale() {
    if (!this.#ground) return;
    const scale = this.#scale();
    if (!scale) return this.#hover(undefined);
    const largest = this.#ground.spacing * 0.44;
    if (!this.#zoomChosen) {
      this.#zoomChosen = true;
      if (largest * scale < LEGIBLE_PIXELS) {
        this.#viewport.zoomTo((1.25 * LEGIBLE_PIXELS) / (largest * scale));
        return this.#rescale();
      }
    }
    const pixel = Math.max(1 / scale, Math.min(0.9, largest / 24));
    this.#radius = Math.min(USUAL_PIXELS * pixel, largest);
    setStyle(this.#picture, { "--token": this.#radius / TOKEN_RADIUS, "--pixel": pixel });
    this.#picture.classList.toggle("tiny", this.#radius * scale < 0.8 * USUAL_PIXELS);
    this.#pixel = pixel;
    this.#drawMarks();
    if (this.#hovered !== undefined) this.#describe(this.#hovered);
  }

  #drawMarks() {
    if (!this.#ground) return;
    const centreOf = (name) => this.#ground.centres[this.table.numbers.get(name)];
    const [width, height] = this.table.size;
    const sizes = { radius: this.#radius, pixel: this.#pixel, width, height };
    const lasting = [...this.#marks].flatMap(([key, marks]) =>
      key === PASSING_LAYER ? [] : marks,
    );
    const layers = [...this.#marks].map(([key, marks]) => [key, drawMarks(marks, centreOf, sizes)]);
    const drawn = layers.flatMap(([, each]) => each);
    fill(
      this.#arrows,
      drawn.map(({ shape }) => shape),
    );
    fill(
      this.#badges,
      drawn.map(({ badge }) => badge),
    );
    fill(
      this.#spotlights,
      lasting.map((mark) => drawSpotlight(mark, centreOf, this.#radius)),
    );
    const covered = layers.flatMap(([key, each]) => (key === PASSING_LAYER ? [] : each));
    this.#drawNames(
      [...this.#chosen, ...lasting.toReversed().flatMap(({ move }) => placesOf(move))],
      {
        ...sizes,
        covered: covered.flatMap(({ points }) => points),
        badges: covered.map(({ spot }) => spot).filter(Boolean),
      },
    );
  }

  /** Shows as many names as fit, and always those that a move or a choice is about. */
  #drawNames(needed, scenery) {
    const numbers = needed.map((name) => this.table.numbers.get(name));
    const look = JSON.stringify([numbers, scenery]);
    if (look === this.#namesLook) return;
    this.#namesLook = look;
    const urgent = new Set(numbers.filter((number) => number !== undefined));
    const { centres, labels = [] } = this.#ground;
    const forms = this.#spots.map((spot) => spot.forms);
    const places = placeNames({ centres, labels, forms, urgent, ...scenery });
    const leaders = places.map((place, index) =>
      place?.misleads ? leaderTo(place, centres[index]) : "",
    );
    this.#leaders.setAttribute("d", leaders.join(""));
    this.#spots.forEach((spot, index) => {
      const place = places[index];
      const transform = place && `translate(${place.x},${place.y}) scale(${scenery.pixel})`;
      if (place && place.lines !== spot.lines) {
        spot.lines = place.lines;
        const y = (line) => (line - (place.lines.length - 1) / 2) * LINE;
        fill(
          spot.tag,
          place.lines.map((text, line) => svg("tspan", { x: 0, y: y(line) }, text)),
        );
      }
      if (transform === spot.transform) return;
      spot.transform = transform;
      spot.tag.setAttribute("visibility", place ? "visible" : "hidden");
      if (place) spot.tag.setAttribute("transform", transform);
    });
  }

  #hover(name) {
    this.#hovered = name;
    this.#tip.hidden = name === undefined;
    const neighbours = this.table.borders[this.table.numbers.get(name)] ?? [];
    const { portals = [] } = this.position;
    this.highlight("near", [
      ...neighbours.map((index) => this.table.territories[index]),
      ...(portals.includes(name) ? portals : []),
    ]);
    if (name === undefined) this.onHover(name);
    else this.#describe(name);
  }

  async #describe(name) {
    const index = this.table.numbers.get(name);
    const continent = this.table.continents[this.table.homes[index]];
    const state = stateOf(this.position, name);
    const { holding } = state;
    const more = html("div");
    fill(
      this.#tip,
      html("strong", name),
      html("div.muted", `${continent.name}, bonus ${continent.bonus}`),
      holding && html("div", playerTag(this.table, holding.owner), `, ${armies(holding.armies)}`),
      html("div.muted", remarks(state).join(", ")),
      more,
    );
    // The tip stands above or below the token, whichever has more room.
    const token = this.#spots[index].token.getBoundingClientRect();
    const frame = this.element.getBoundingClientRect();
    const x = Math.min(Math.max(token.x + token.width / 2 - frame.x, 130), frame.width - 130);
    setStyle(this.#tip, { left: `${x}px`, top: `${token.y + token.height / 2 - frame.y}px` });
    this.#tip.classList.toggle("above", token.y - frame.y > frame.height / 2);
    fill(more, await this.onHover(name));
  }
}
