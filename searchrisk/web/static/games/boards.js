// Turns that are known only by their boards, which the user sets up in Analyse one after another.
import { call } from "../api.js";
import { button, card, note, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { encodeText } from "../files.js";
import { forget, recall, remember } from "../storage.js";
import { positions } from "./history.js";

const KEY = "boards";

const kept = () => recall(KEY)?.boards ?? [];

/** The record that some files make together, as base64. Each is [name, content]. */
export async function joined(files) {
  const { map, rules } = positions.current ?? {};
  return encodeText(await call("join_files", { files, setting: { map, rules } }));
}

/** `review` gets the record's content and a title. */
export function boardsCard(review) {
  const element = html("div");
  const keep = (boards) => {
    if (boards.length) remember(KEY, { boards });
    else forget(KEY);
    draw();
  };
  const goOver = async (count) => {
    const files = kept()
      .slice(0, 2 * count)
      .map((board, index) => [`board ${index + 1}`, encodeText(JSON.stringify(board))]);
    await review(await joined(files), "Turns from their boards");
  };
  function draw() {
    const { length } = kept();
    const turns = Math.floor(length / 2);
    const next = `Keep it as the board ${length % 2 ? "after" : "before"} turn ${turns + 1}`;
    const advice =
      "Set up the board in Analyse before and after each of your turns, and keep it here. " +
      "Or open the boards' files together, named in their order.";
    fill(
      element,
      card(
        "From boards alone",
        note(advice),
        row(
          positions.current && button(next, () => keep([...kept(), positions.current])),
          length > 0 && button("Drop the last board", () => keep(kept().slice(0, -1))),
          turns > 0 && button(`Review ${turns} turn${turns > 1 ? "s" : ""}`, () => goOver(turns)),
        ),
      ),
    );
  }
  draw();
  return element;
}
