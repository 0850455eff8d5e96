// The battle calculator.
import { call, catalog, Latest } from "../api.js";
import { card, field, LIST_PATTERN, note, numbersIn } from "../controls.js";
import { fill, html } from "../dom.js";
import { optionControls } from "../editing/rules.js";
import { chart } from "../parts/chart.js";
import { armies, percent } from "../words.js";

const CHART_TITLE_HEIGHT = 60; // the page has those figures already

const latest = new Latest();
const box = (value, min, max) => html("input", { type: "number", value, min, max, required: true });
const list = (value) => html("input", { value, required: true, pattern: LIST_PATTERN });
const inputs = {
  stack: box(11, 2, 100001),
  defenders: list("10"),
  dice: list("2"),
  stopAt: box(1, 1),
  reserve: box(1, 1),
  wanted: box(80, 1, 99),
};
let dice = {};
// A chain may have other defense dice in each territory, so those have a field of their own.
const diceControls = optionControls(
  catalog.dice_options.filter((name) => name !== "defense_dice"),
  () => dice,
  (chosen) => {
    dice = chosen;
    return enter();
  },
);
const results = html("div.stack", { role: "status" });
const form = html(
  "form.stack",
  { oninput: enter, onsubmit: (event) => event.preventDefault() },
  card(
    "Battle",
    field("Armies on the attacking territory", inputs.stack),
    field("Defenders", inputs.defenders),
    note("For a chain, list the territories in order, as in 5 1 8. One army stays on each."),
  ),
  card(
    "Options",
    html(
      "div.fields",
      field("Defense dice", inputs.dice),
      field("Stop at this many", inputs.stopAt),
      field("Keep at home", inputs.reserve),
      field("Chance wanted, %", inputs.wanted),
      diceControls,
    ),
  ),
);

export const element = html("div.calculator", form, results);

export async function enter() {
  const signal = latest.restart();
  const faulty = Object.values(inputs).find((input) => !input.checkValidity());
  if (faulty) return showFault(`${faulty.labels[0].textContent}: ${faulty.validationMessage}`);
  const request = {
    attackers: inputs.stack.valueAsNumber - 1,
    defenders: numbersIn(inputs.defenders.value),
    defense_dice: numbersIn(inputs.dice.value),
    dice,
    stop_at: inputs.stopAt.valueAsNumber,
    reserve: inputs.reserve.valueAsNumber,
    wanted: inputs.wanted.valueAsNumber / 100,
  };
  try {
    show(await call("calculate", request, signal));
  } catch (error) {
    signal.throwIfAborted();
    showFault(error.message);
  }
}

const showFault = (text) => fill(results, html("p.fault", text));

const figure = (value, text) => html("div.figure", html("b", value), html("span.muted", text));

function show(odds) {
  const isChain = odds.defenders.length > 1;
  fill(
    results,
    card(
      `${armies(odds.attackers)} against ${odds.defenders.join(", then ")}, with one more left behind`,
      html(
        "div.figures",
        figure(percent(odds.win), isChain ? "to take them all" : "to win"),
        figure(odds.attacker_losses.toFixed(1), "attackers lost, on average"),
        figure(odds.defender_losses.toFixed(1), "defenders lost"),
        odds.fewest && figure(odds.fewest + 1, `on the territory give ${inputs.wanted.value}%`),
      ),
    ),
    isChain &&
      card(
        "Along the chain",
        html(
          "table.chain",
          odds.conquests.map((_, index) => chainRow(odds, index)),
        ),
      ),
    card("How it ends", chart(odds.chart, CHART_TITLE_HEIGHT)),
  );
}

function chainRow({ defenders, conquests }, index) {
  const bar = html("span.bar", { style: { width: `${conquests[index] * 100}%` } });
  return html(
    "tr",
    html("th", `${index + 1}. ${armies(defenders[index])}`),
    html("td.chance", html("div", html("span.track", bar), html("b", percent(conquests[index])))),
  );
}
