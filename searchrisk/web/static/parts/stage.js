// The layout that the views with a board share: the board, a bar under it, and a side panel.
import { Board } from "../board/board.js";
import { fill, html } from "../dom.js";
import { continentKey, headline } from "./standings.js";

export class Stage {
  board = new Board();
  tools = html("div.row");
  bar = html("div.bar-slot");
  below = html("div");
  side = html("aside");
  #title = html("div");
  #key = html("div");

  constructor() {
    const top = html("div.top", this.#title, this.tools);
    const main = html("div.table", top, this.board.element, this.bar, this.below, this.#key);
    this.element = html("div.stage", main, this.side);
  }

  show(table, position) {
    if (table !== this.board.table) fill(this.#key, continentKey(table));
    this.board.show(table, position);
    fill(this.#title, headline(table, position));
  }
}
