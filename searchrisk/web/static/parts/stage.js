// The layout that the views with a board share: the board, a bar under it, and a side panel.
import { Board } from "../board/board.js";
import { button, patch, status } from "../controls.js";
import { fill, html } from "../dom.js";
import { keepFocus } from "../focus.js";
import { headline } from "./standings.js";

export class Stage {
  board = new Board();
  tools = html("div.row");
  bar = html("div.bar-slot");
  news = status("div.news");
  alert = status();
  below = html("div.below");
  side = html("aside");
  #title = html("div");
  #key = html("div.key", { role: "group", "aria-label": "Continents" });

  constructor() {
    const top = html("div.top", this.#title, this.tools);
    const parts = [top, this.alert, this.board.element, this.bar, this.news, this.below, this.#key];
    const main = html("div.table", parts);
    this.element = html("div.stage", main, this.side);
    const find = (selector) => main.querySelector(selector);
    const next = () =>
      find(".bar-slot .primary") ??
      (find(".token:is(.able, .target)") && find(".token[tabindex='0']"));
    keepFocus(this.element, this.bar, next);
  }

  /** Of a scene, `unseen` territories are shown, but under fog, and `ranking` names a winner. */
  show(table, position, { unseen = [], ranking } = {}) {
    // The built-in boards name their continents on the map itself.
    if (table !== this.board.table) {
      fill(
        this.#key,
        !table.name && table.continents.map((_, home) => this.#keyEntry(table, home)),
      );
    }
    this.board.show(table, position);
    this.board.highlight("unseen", unseen);
    patch(this.#title, headline(table, position, ranking));
  }

  #keyEntry(table, home) {
    const { name, bonus, territories } = table.continents[home];
    const members = territories.map((index) => table.territories[index]);
    const onpointerenter = () => this.board.highlight("member", members);
    const onpointerleave = () => this.board.highlight("member", []);
    const visit = () => {
      onpointerenter();
      this.board.element.scrollIntoView({ block: "nearest" });
      this.board.reveal({ territory: members[0] });
    };
    const style = { "--tint": table.tints[home] };
    const text = [name, html("b", `${bonus < 0 ? "" : "+"}${bonus}`)];
    return button(text, visit, { style, onpointerenter, onpointerleave, onblur: onpointerleave });
  }
}
