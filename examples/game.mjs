// A game of Risk that knows no rules: the engine deals, lists moves, rolls and plays the rivals.
//
//   node examples/game.mjs            you are red
//   node examples/game.mjs --watch    a bot is
//
// It needs Node.js 20, and `searchrisk` on the PATH.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

const { values: options } = parseArgs({
  options: { watch: { type: "boolean" }, seed: { type: "string" } },
});
const seed = options.seed === undefined ? null : Number(options.seed);
const bots = { red: options.watch ? "medium" : null, blue: "easy", green: "ogre" };

const linesOf = (input) => createInterface({ input })[Symbol.asyncIterator]();

const engine = spawn("searchrisk", ["engine", "--bot", "ogre=fuzzy:berserker"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = linesOf(engine.stdout);
const typed = options.watch ? null : linesOf(process.stdin);

async function ask(request) {
  engine.stdin.write(`${JSON.stringify(request)}\n`);
  const { value, done } = await replies.next();
  const reply = done ? { error: "the engine has ended" } : JSON.parse(value);
  if (reply.error) throw new Error(reply.error);
  return reply;
}

const describe = ({ type, ...details }) =>
  [type, ...Object.entries(details).map(([key, value]) => `${key}: ${value}`)].join("  ");

async function prompt(question, least, most) {
  for (;;) {
    process.stdout.write(`${question} (${least} to ${most})? `);
    const { value, done } = await typed.next();
    if (done) process.exit();
    const number = Number.parseInt(value, 10);
    if (least <= number && number <= most) return number;
  }
}

async function oddsOf({ type, from, to }, { territories }) {
  if (type !== "attack") return "";
  const [stack, defenders] = [territories[from].armies, territories[to].armies];
  const { win } = await ask({ ask: "odds", attackers: stack - 1, defenders });
  return `  (${stack} against ${defenders}, ${Math.round(100 * win)}%)`;
}

async function askBot(position, bot) {
  return (await ask({ position, bot, nodes: 200, seed })).move;
}

async function askPerson(position) {
  for (const player of position.players) {
    const held = Object.entries(position.territories).filter(([, { owner }]) => owner === player);
    const stacks = held.map(([name, { armies }]) => `${name} ${armies}`);
    console.log(`${player} holds ${stacks.join(", ")}`);
  }
  // Moves that differ only in their armies come together, the fewest first.
  const { moves } = await ask({ ask: "legal_moves", position });
  const byName = new Map();
  for (const { armies, ...move } of moves) {
    const name = describe(move);
    byName.set(name, { least: armies, ...byName.get(name), move, most: armies });
  }
  const choices = [...byName.values()];
  for (const [index, { move }] of choices.entries()) {
    console.log(`${index + 1}. ${describe(move)}${await oddsOf(move, position)}`);
  }
  const { move, least, most } = choices[(await prompt("Which", 1, choices.length)) - 1];
  if (least === undefined) return move;
  return { ...move, armies: least === most ? least : await prompt("Armies", least, most) };
}

console.log(`searchrisk ${(await ask({ ask: "version" })).version}`);
const rules = { goal: { territories: 28 }, round_limit: 15 };
let reply = await ask({ ask: "new", players: Object.keys(bots), rules, seed });
while (reply.position.phase !== "over") {
  const { position } = reply;
  const bot = bots[position.to_move];
  const move = await (bot ? askBot(position, bot) : askPerson(position));
  reply = await ask({ ask: "apply", position, move, seed });
  const outcome = reply.result ? (reply.result.to ? "  fails" : "  conquers") : "";
  console.log(`${position.to_move}: ${describe(move)}${outcome}`);
}
console.log(`${reply.ranking[0]} wins${reply.position.winner ? "" : " on points"}`);
engine.stdin.end();
process.stdin.destroy();
