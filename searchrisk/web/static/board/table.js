// A table is a map as the server lays it out, with the players' colours.
import { call } from "../api.js";

const KEPT = 8;
const tables = new Map();

export async function tableFor({ map, players, neutral = [] }, signal) {
  const is_narrow = matchMedia("(max-width: 600px)").matches;
  const key = JSON.stringify([map, players, neutral, is_narrow]);
  if (!tables.has(key)) {
    const table = await call("table", { map, players, neutral, is_narrow }, signal);
    table.players = players;
    table.mapKey = JSON.stringify([map, table.size]);
    table.numbers = new Map(table.territories.map((name, index) => [name, index]));
    table.homes = table.continents.flatMap((each, home) => each.territories.map(() => home));
    if (tables.size >= KEPT) tables.delete(tables.keys().next().value);
    tables.set(key, table);
  }
  return tables.get(key);
}
