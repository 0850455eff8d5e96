// Makes a map out of a picture's markers: the user corrects the borders and paints the continents.
import { button, card, field, note, number, row } from "../controls.js";
import { html } from "../dom.js";
import { count } from "../words.js";
import { colourChip } from "./checking.js";

const TINTS = "e69f00 56b4e9 009e73 f0e442 0072b2 d55e00 cc79a7 7a4fb5 8c6d31 9acd32 222222 17becf"
  .split(" ")
  .map((code) => `#${code}`);
const UNPAINTED = "#ffffff";
const PROMPTS = {
  borders: "Click two territories to add or remove their border. Click a line to remove it.",
  continents: "Click territories, or drag over them, to put them in the chosen continent.",
  names: "Click a territory to name it. Any other takes its continent's name and a number.",
};

export class MapMaker {
  #overlay;
  #redraw;
  #tool = "borders";
  #chosen; // a territory
  #brush; // a continent
  #continents = [];
  #lands;

  /** `borders` are pairs of indices. With `map`, the markers' own, it starts from that instead. */
  constructor(overlay, markers, { borders = [], map }, redraw) {
    [this.#overlay, this.#redraw] = [overlay, redraw];
    this.#lands = markers.map(({ x, y }) => ({ x, y, near: new Set() }));
    for (const [one, other] of borders) this.#join(this.#lands[one], this.#lands[other], true);
    if (map) this.#copy(map, markers);
    else this.#addContinent();
    [this.#brush] = this.#continents;
  }

  #copy(map, markers) {
    const lands = new Map(markers.map(({ territory }, index) => [territory, this.#lands[index]]));
    for (const [name, { bonus, territories }] of Object.entries(map.continents)) {
      const home = Object.assign(this.#addContinent(), { name, bonus });
      for (const each of territories) Object.assign(lands.get(each), { home, name: each });
    }
    for (const [name, others] of Object.entries(map.borders)) {
      for (const other of others) lands.get(name).near.add(lands.get(other));
    }
  }

  #addContinent() {
    const place = this.#continents.length;
    const tint = TINTS[place % TINTS.length];
    this.#brush = {
      name: `Region ${String.fromCharCode(65 + (place % 26)).repeat(1 + place / 26)}`,
      tint,
    };
    this.#continents.push(this.#brush);
    return this.#brush;
  }

  #join(one, other, isJoined) {
    one.near[isJoined ? "add" : "delete"](other);
    other.near[isJoined ? "add" : "delete"](one);
  }

  #members(continent) {
    return this.#lands.filter(({ home }) => home === continent);
  }

  #nameOf(land) {
    const place = this.#members(land.home).indexOf(land) + 1;
    return land.name || (land.home ? `${land.home.name} ${place}` : `Unpainted ${place}`);
  }

  /** What stands in the way of saving, if anything does. */
  get fault() {
    const unpainted = this.#members(undefined).length;
    if (unpainted) return `${count(unpainted, "territory", "territories")} still to paint.`;
    const used = this.#continents.filter((each) => this.#members(each).length);
    const unpaid = used.find(({ bonus }) => bonus === undefined);
    if (unpaid) return `Give ${unpaid.name} its bonus.`;
    for (const names of [used.map(({ name }) => name), this.#lands.map((l) => this.#nameOf(l))]) {
      const twice = names.find((name, index) => names.indexOf(name) !== index);
      if (twice) return `The name ${twice} is used twice.`;
    }
    const reached = new Set([this.#lands[0]]);
    for (const land of reached) for (const other of land.near) reached.add(other);
    const cutOff = this.#lands.find((land) => !reached.has(land));
    return (
      cutOff && `No borders lead from ${this.#nameOf(this.#lands[0])} to ${this.#nameOf(cutOff)}.`
    );
  }

  /** The territories' names, in the markers' order. */
  get names() {
    return this.#lands.map((land) => this.#nameOf(land));
  }

  get map() {
    const named = (lands) => [...lands].map((land) => this.#nameOf(land));
    const byLand = (value) =>
      Object.fromEntries(this.#lands.map((land) => [this.#nameOf(land), value(land)]));
    const continents = this.#continents
      .map((each) => [each.name, { bonus: each.bonus, territories: named(this.#members(each)) }])
      .filter(([, { territories }]) => territories.length);
    return {
      continents: Object.fromEntries(continents),
      borders: byLand(({ near }) => named(near)),
      coordinates: byLand(({ x, y }) => [x, y]),
    };
  }

  #touch(land) {
    const first = this.#chosen;
    if (this.#tool === "continents") land.home = this.#brush;
    else if (this.#tool === "names" || !first) this.#chosen = land;
    else {
      if (first !== land) this.#join(first, land, !first.near.has(land));
      this.#chosen = undefined;
    }
    this.#redraw();
    document.querySelector(".mending input")?.select();
  }

  #use(tool) {
    [this.#tool, this.#chosen] = [tool, undefined];
    this.#redraw();
  }

  draw() {
    this.#overlay.onPlace = () => this.#use(this.#tool);
    const tag = (land) => {
      const sweep = ({ buttons }) =>
        buttons === 1 &&
        this.#tool === "continents" &&
        land.home !== this.#brush &&
        this.#touch(land);
      return this.#overlay.tag(land, {
        text: "",
        label: this.#nameOf(land),
        colour: land.home?.tint ?? UNPAINTED,
        kinds: ["land", land === this.#chosen && "chosen", this.#chosen?.near.has(land) && "near"],
        "data-name": this.#nameOf(land),
        "data-repeats": "",
        onclick: () => this.#touch(land),
        onpointerenter: sweep,
        onpointerleave: sweep,
      });
    };
    const line = (land, other) => {
      const remove = () => {
        this.#join(land, other, false);
        this.#redraw();
      };
      const kind = this.#tool === "borders" ? "border.removable" : "border";
      return this.#overlay.line(land, other, kind, remove);
    };
    const lines = this.#lands.flatMap((land, index) =>
      [...land.near]
        .filter((other) => !other.near.has(land) || index < this.#lands.indexOf(other))
        .map((other) => line(land, other)),
    );
    this.#overlay.show(this.#lands.map(tag), lines);
  }

  #nameInput(named, attributes) {
    const onchange = ({ target }) => {
      target.defaultValue = target.value;
      named().name = target.value.trim() || named().name;
      this.#redraw();
    };
    return html("input", { maxlength: 40, onchange, ...attributes });
  }

  bar() {
    const naming = this.#tool === "names" && this.#chosen;
    return html(
      "div.actions.mending",
      html("span.prompt", PROMPTS[this.#tool]),
      naming &&
        field(
          "Name",
          this.#nameInput(() => this.#chosen, { value: this.#nameOf(this.#chosen) }),
        ),
    );
  }

  #continentRow(continent, index) {
    const paint = () => {
      this.#brush = continent;
      this.#use("continents");
    };
    const setBonus = (bonus) => {
      continent.bonus = bonus;
      this.#redraw();
    };
    const isBrush = this.#tool === "continents" && continent === this.#brush;
    return html(
      "div.picture-continent",
      button([colourChip(continent.tint), String(this.#members(continent).length)], paint, {
        "aria-pressed": String(isBrush),
        "aria-label": `Paint continent ${index + 1}`,
      }),
      this.#nameInput(() => continent, {
        value: continent.name,
        "aria-label": `Name of continent ${index + 1}`,
      }),
      number(continent.bonus, setBonus, {
        placeholder: "bonus",
        "aria-label": `Bonus of continent ${index + 1}`,
      }),
    );
  }

  form() {
    const tool = (name, text) =>
      button(text, () => this.#use(name), { "aria-pressed": String(name === this.#tool) });
    const add = () => {
      this.#addContinent();
      this.#use("continents");
    };
    return [
      card(
        "Make a map",
        note("The borders are a guess. Check them all, and add the sea routes."),
        row(tool("borders", "Borders"), tool("continents", "Continents"), tool("names", "Names")),
      ),
      card(
        "Continents",
        this.#continents.map((continent, index) => this.#continentRow(continent, index)),
        row(button("Add a continent", add)),
      ),
    ];
  }
}
