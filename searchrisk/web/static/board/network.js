// The ground of any other map: each continent's outlines or a patch of its colour,
// and a line for each border.
import { svg } from "../dom.js";
import { crossings, distance, towards } from "./geometry.js";

function patch(table, home, reach) {
  const { centres, borders, homes, outlines } = table;
  const shapeless = (index) => homes[index] === home && !outlines[index].length;
  const strokes = table.continents[home].territories.filter(shapeless).flatMap((a) => {
    const near = (b) => shapeless(b) && distance(centres[a], centres[b]) < 3.5 * reach;
    const others = borders[a].filter(near);
    // The triangles between neighbours fill the holes that lines alone would leave.
    const triangles = others.flatMap((b) =>
      others.filter((c) => b < c && borders[b].includes(c)).map((c) => [a, b, c]),
    );
    return [[a, a], ...others.map((b) => [a, b]), ...triangles.filter(([, b]) => a < b)];
  });
  const paths = strokes.map((stroke) =>
    svg("path", { d: `M${stroke.map((t) => centres[t]).join("L")}Z` }),
  );
  return svg("g.patch", { "stroke-width": reach, style: { "--tint": table.tints[home] } }, paths);
}

function borderLines(table) {
  const { centres, borders, homes } = table;
  const lines = { inland: "", between: "", "one-way": "" };
  borders.forEach((targets, a) => {
    for (const b of targets) {
      const twoWay = borders[b].includes(a);
      if (twoWay && b < a) continue;
      for (const [from, to] of crossings(centres[a], centres[b], table.size[0])) {
        lines[homes[a] === homes[b] ? "inland" : "between"] += `M${from}L${to}`;
        if (!twoWay) lines["one-way"] += chevron(from, to, table.spacing / 10);
      }
    }
  });
  return Object.entries(lines).map(([kind, d]) => svg(`path.link.${kind}`, { d }));
}

function chevron(from, to, size) {
  const at = (along, aside) => towards(from, to, distance(from, to) / 2 + along, aside);
  return `M${at(-size, size)}L${at(size, 0)}L${at(-size, -size)}`;
}

export function drawNetwork(table) {
  const reach = table.spacing * 1.7;
  const shapes = table.outlines.map((outline) => outline.map((ring) => `M${ring}Z`).join(""));
  const region = (d, index) =>
    d ? svg("path.region", { d, style: { "--tint": table.tints[table.homes[index]] } }) : null;
  const plot = ([cx, cy], index) =>
    shapes[index]
      ? svg("path.plot", { d: shapes[index] })
      : svg("circle.plot", { cx, cy, r: table.spacing * 0.6 });
  return {
    centres: table.centres,
    spacing: table.spacing,
    roomForNames: 46 / table.spacing,
    names: table.territories.map((name) => [name]),
    lands: table.centres.map(plot),
    below: [
      table.continents.map((_, home) => patch(table, home, reach)),
      shapes.map(region),
      borderLines(table),
    ],
    above: [],
  };
}
