// Shows a reading over its picture, and lets the user mend it.
import { button, card, field, note, primary, row, select } from "../controls.js";
import { html } from "../dom.js";
import { armies, count } from "../words.js";

const MARKS = {
  blizzard: { text: "❄", title: "Blizzard", colour: "#e4f1fb" },
  hidden: { text: "?", title: "Fog", colour: "#59626c" },
};
const UNREAD = "#ffffff";
const DOUBTS = {
  armies: "the number is unclear",
  owner: "the colour is unclear",
  territory: "its marker may be a neighbour's",
  marker: "it may not be a marker",
  stray: "it is on no territory",
  unseen: "no marker was seen",
};
const LISTED_DOUBTS = 8;

export const isPlayer = (owner) => owner !== undefined && !Object.hasOwn(MARKS, owner);

export const colourChip = (colour) => html("span.colour", { style: { background: colour } });

export class Checker {
  #overlay;
  #redraw;
  #chosen;

  /** An unseen territory becomes a marker with no owner, for the user to fill in. */
  constructor(overlay, reading, redraw) {
    this.#overlay = overlay;
    this.#redraw = redraw;
    this.map = reading.map;
    this.colours = reading.colours;
    const unseen = reading.unseen.map((each) => ({ ...each, doubts: [] }));
    this.markers = [...reading.markers, ...unseen];
    this.#chosen = this.doubtful[0];
  }

  #doubtsOf({ owner, armies: number, territory, doubts }) {
    if (owner === undefined) return ["unseen"];
    if (this.map && !territory) return ["stray"];
    return isPlayer(owner) && !number ? ["armies"] : doubts;
  }

  get doubtful() {
    return this.markers.filter((marker) => this.#doubtsOf(marker).length);
  }

  #nameOf(marker) {
    return marker.territory ?? `Marker ${this.markers.indexOf(marker) + 1}`;
  }

  #doubtText(marker) {
    return this.#doubtsOf(marker)
      .map((doubt) => DOUBTS[doubt])
      .join(" and ");
  }

  #choose(marker) {
    this.#chosen = marker;
    this.#redraw();
    document.querySelector(".mending input:enabled")?.select();
  }

  /** Changes the chosen marker, which settles the doubts of that kind. */
  #mend(change, settled, how) {
    const doubts = this.#chosen.doubts.filter((doubt) => !settled.includes(doubt));
    Object.assign(this.#chosen, change, { doubts });
    this.#redraw(how);
  }

  #accept() {
    this.#chosen.doubts = [];
    const next = this.doubtful;
    this.#choose(next.includes(this.#chosen) ? this.#chosen : next[0]);
  }

  #remove() {
    const { x, y, territory } = this.#chosen;
    this.markers = this.markers.filter((marker) => marker !== this.#chosen);
    if (territory) this.markers.push({ x, y, territory, doubts: [] });
    this.#choose(this.doubtful[0]);
  }

  /** The marker that had the territory takes this one's in exchange. */
  #place(territory) {
    const other = this.markers.find((marker) => marker.territory === territory);
    other.territory = this.#chosen.territory;
    other.doubts = other.doubts.filter((doubt) => doubt !== "territory");
    this.markers = this.markers.filter((marker) => marker.territory || marker.owner);
    this.#mend({ territory }, ["territory", "stray", "marker"]);
  }

  draw() {
    this.#overlay.onPlace = (place) => {
      if (!this.map) this.markers.push({ ...place, doubts: [] });
      this.#choose(this.map ? undefined : this.markers.at(-1));
    };
    const tag = (marker, index) => {
      const { owner } = marker;
      const held = isPlayer(owner)
        ? `${owner}, ${armies(marker.armies ?? 0)}`
        : MARKS[owner]?.title;
      const doubt = this.#doubtText(marker);
      return this.#overlay.tag(marker, {
        text: String(MARKS[owner]?.text ?? marker.armies ?? "…"),
        label: `${this.#nameOf(marker)}: ${[held, doubt].filter(Boolean).join("; ")}`,
        colour: MARKS[owner]?.colour ?? this.colours[owner] ?? UNREAD,
        kinds: [doubt && "unsure", marker === this.#chosen && "chosen"],
        "data-name": marker.territory,
        onclick: () => this.#choose(this.markers[index]),
      });
    };
    this.#overlay.show(this.markers.map(tag));
  }

  /** The controls under the picture. */
  bar() {
    const marker = this.#chosen;
    if (!marker) {
      const adding = this.map ? "" : ", or the picture to add one that was missed";
      return html("div.actions", html("span.prompt", `Click a marker to correct it${adding}.`));
    }
    const ownerButton = (owner, content) =>
      button(content, () => this.#mend({ owner }, ["owner", "marker"]), {
        "aria-pressed": String(owner === marker.owner),
      });
    const oninput = ({ target }) => {
      const number = target.validity.valid ? target.valueAsNumber : undefined;
      target.defaultValue = target.value;
      this.#mend({ armies: number }, ["armies"], { isTyping: true });
    };
    const onkeydown = ({ key }) => key === "Enter" && this.#accept();
    const number = { type: "number", min: 1, required: "", value: marker.armies ?? "" };
    const names = this.markers.map(({ territory }) => territory).filter(Boolean);
    const places = [...(marker.territory ? [] : [null]), ...names.sort()];
    const choices = places.map((name) => [name, name ?? "None"]);
    const doubt = this.#doubtText(marker);
    return html(
      "div.actions.mending",
      html("span.prompt", this.#nameOf(marker), doubt && html("span.muted", `: ${doubt}`)),
      row(
        Object.entries(this.colours).map(([name, colour]) =>
          ownerButton(name, [colourChip(colour), name]),
        ),
        Object.entries(MARKS).map(([owner, { title }]) => ownerButton(owner, title)),
      ),
      row(
        field(
          "Armies",
          html("input", {
            ...number,
            disabled: Object.hasOwn(MARKS, marker.owner),
            oninput,
            onkeydown,
          }),
        ),
        this.map &&
          field(
            "Territory",
            select(choices, marker.territory, (name) => name && this.#place(name)),
          ),
        primary("That is right", () => this.#accept()),
        (marker.owner || !this.map) && button("Not a marker", () => this.#remove()),
      ),
    );
  }

  /** What is left to check, or else that nothing is. */
  verdict() {
    const { doubtful } = this;
    if (!doubtful.length) {
      const things = this.map ? ["territory", "territories"] : ["marker"];
      return html("p.ready", `Read ${count(this.markers.length, ...things)}, with no doubts.`);
    }
    const line = (marker, index) =>
      button(
        html("span", html("b", this.#nameOf(marker)), `: ${this.#doubtText(marker)}`),
        () => this.#choose(this.doubtful[index]),
        { class: "line" },
      );
    const unseen = () => this.markers.filter(({ owner }) => owner === undefined);
    const hide = () => {
      for (const marker of unseen()) marker.owner = "hidden";
      this.#choose(this.doubtful[0]);
    };
    const more = doubtful.length - LISTED_DOUBTS;
    return card(
      `${count(doubtful.length, "marker")} to check`,
      doubtful.slice(0, LISTED_DOUBTS).map(line),
      more > 0 && note(`And ${more} more.`),
      this.map && unseen().length > 0 && row(button("Those not seen are under fog", hide)),
    );
  }
}
