// Asks how a battle at a real table ended.
import { call } from "../api.js";
import { button, field, primary, row } from "../controls.js";
import { fill, html } from "../dom.js";
import { percent } from "../words.js";

/** `onResult` gets the armies left on each side. */
export function diceForm(position, move, onResult, onCancel) {
  const [stack, defenders] = [move.from, move.to].map((name) => position.territories[name].armies);
  const box = (min, max, value) =>
    html("input", { type: "number", min, max, value, required: true });
  const [from, to] = [box(1, stack, stack), box(0, defenders, 0)];
  const likely = html("div.row.likely");
  const offer = ({ result, chance }) => {
    const text = result.to ? `Failed, ${result.from} v ${result.to}` : `Won with ${result.from}`;
    return button([text, html("small.muted", ` ${percent(chance)}`)], () => onResult(result));
  };
  call("battle", { position, move }).then((odds) => fill(likely, odds.likely.map(offer)));
  queueMicrotask(() => from.select());
  const onsubmit = (event) => {
    event.preventDefault();
    onResult({ from: from.valueAsNumber, to: to.valueAsNumber });
  };
  return html(
    "form.dice",
    { onsubmit },
    html("span.prompt", "What did the dice do?"),
    row(
      field(`Left on ${move.from}`, from),
      field(`Left on ${move.to}`, to),
      primary("Go on", null, { type: "submit" }),
      button("Cancel", onCancel),
    ),
    likely,
  );
}
