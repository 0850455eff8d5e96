// The ground of the built-in boards: land, coasts and sea routes.
import { svg } from "../dom.js";
import { distance, towards } from "./geometry.js";
import { CONTINENT_LABELS, DETOURS, SPELLINGS, WORLDS } from "./world.js";

const SPACING = 54;
const DRAWN_HEIGHT = 600;

function parse(drawing, stretch) {
  const readPoint = (text) => text.split(",").map((at, axis) => at * (axis ? stretch : 1));
  const [[centre], ...rings] = drawing
    .split("|")
    .map((part) => part.trim().split(/\s+/).map(readPoint));
  const edges = rings.map((ring) => ring.map((at, index) => [at, ring[(index + 1) % ring.length]]));
  return { centre, corners: rings.flat(), edges };
}

const edgeKey = (edge) => edge.map(String).sort().join(" ");

/** A slightly winding line, which is the same in both directions so that neighbours still fit. */
function winding([from, to], depth = 2) {
  if (!depth) return `L${to.map((value) => value.toFixed(1))}`;
  const length = distance(from, to);
  const noise = Math.sin((from[0] + to[0]) * 12.9 + (from[1] + to[1]) * 7.3);
  const side = Math.sign(to[0] - from[0] || to[1] - from[1]);
  const middle = towards(from, to, length / 2, side * noise * Math.min(length * 0.13, 1.8));
  return winding([from, middle], depth - 1) + winding([middle, to], depth - 1);
}

const outline = (shape) =>
  shape.edges
    .map((ring) => `M${ring[0][0]}${ring.map((edge) => winding(edge)).join("")}Z`)
    .join("");

/** Each edge that two territories share, with their numbers. */
function landBorders(shapes) {
  const sides = shapes.flatMap((shape, index) =>
    shape.edges.flat().map((edge) => ({ edge, index })),
  );
  const shared = [...Map.groupBy(sides, ({ edge }) => edgeKey(edge)).values()];
  return shared
    .filter((both) => both.length === 2)
    .map(([one, other]) => ({ edge: one.edge, pair: [one.index, other.index] }));
}

function shortestCrossing(one, other) {
  const ways = one.corners.flatMap((from) => other.corners.map((to) => [from, to]));
  const [from, to] = ways.reduce((best, way) =>
    distance(...way) < distance(...best) ? way : best,
  );
  return `M${from}L${to}`;
}

function seaRoutes(table, shapes, overland, stretch) {
  const touching = new Set(overland.map(({ pair }) => String(pair)));
  const pairs = table.borders.flatMap((targets, a) => targets.map((b) => [a, b]));
  return pairs
    .filter(([a, b]) => a < b && !touching.has(String([a, b])))
    .map(([a, b]) => {
      const names = [table.territories[a], table.territories[b]].sort().join(" ");
      const detour = DETOURS[names]?.replace(/,(\d+)/g, (_, y) => `,${y * stretch}`);
      return svg("path.sea-route", { d: detour ?? shortestCrossing(shapes[a], shapes[b]) });
    });
}

function continentLabel({ name, bonus }, tint, stretch) {
  const [x, y] = CONTINENT_LABELS[name];
  const worth = svg("tspan.bonus", { x, dy: "1.25em" }, `+${bonus}`);
  return svg("text.continent", { x, y: y * stretch, style: { "--tint": tint } }, name, worth);
}

/** A phone's board is taller, which makes room for the names between the tokens. */
export function drawAtlas(table) {
  const stretch = table.size[1] / DRAWN_HEIGHT;
  const shapes = table.territories.map((name) => parse(WORLDS[table.name][name], stretch));
  const outlines = shapes.map(outline);
  const overland = landBorders(shapes);
  const frontiers = overland.filter(({ pair: [a, b] }) => table.homes[a] !== table.homes[b]);
  const coasts = table.continents.map((continent) =>
    continent.territories.map((index) => outlines[index]).join(""),
  );
  return {
    centres: shapes.map((shape) => shape.centre),
    spacing: SPACING,
    roomForNames: 0.75,
    names: table.territories.map((name) => SPELLINGS[name] ?? [name]),
    labels: Object.values(CONTINENT_LABELS).map(([x, y]) => [x, y * stretch + 8]),
    lands: outlines.map((d) => svg("path.land", { d })),
    below: [
      coasts.map((d, home) => svg("path.shallows", { d, style: { "--tint": table.tints[home] } })),
      seaRoutes(table, shapes, overland, stretch),
      coasts.map((d) => svg("path.coast", { d })),
    ],
    above: [
      svg("path.frontier", {
        d: frontiers.map(({ edge }) => `M${edge[0]}${winding(edge)}`).join(""),
      }),
      table.continents.map((continent, home) =>
        continentLabel(continent, table.tints[home], stretch),
      ),
    ],
    touching: overland.map(({ pair }) => pair),
  };
}
