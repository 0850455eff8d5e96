// Moves drawn over the map: an arrow for a march, a badge for a placement.
import { svg } from "../dom.js";
import { crossings, distance, towards } from "./geometry.js";

function arrow(from, to, radius) {
  const length = distance(from, to);
  const gap = Math.min(radius * 1.15, length * 0.3);
  const head = Math.min(radius * 0.95, (length - 2 * gap) * 0.7);
  const [shaft, neck] = [head * 0.2, length - gap - head];
  const half = [
    [gap, shaft * 0.7],
    [neck, shaft],
    [neck, head * 0.58],
  ];
  const corners = [
    ...half,
    [length - gap, 0],
    ...half.map(([at, aside]) => [at, -aside]).reverse(),
  ];
  return svg("path", { d: `M${corners.map((corner) => towards(from, to, ...corner)).join("L")}Z` });
}

function badge([x, y], text, radius) {
  const width = 6 + 5.5 * text.length;
  return svg(
    "g.badge",
    { transform: `translate(${x},${y}) scale(${radius / 12})` },
    svg("rect", { x: -width / 2, y: -6.5, width, height: 13, rx: 6.5 }),
    svg("text", text),
  );
}

/** A glow that leads the eye to the main move, where the tokens are small. */
export function drawSpotlight({ move, kind }, centreOf, radius) {
  const name = move.to ?? move.territory;
  if (name === undefined || !["best", "own"].includes(kind)) return null;
  const [cx, cy] = centreOf(name);
  return svg("circle.spotlight", { cx, cy, r: radius * 3.4 });
}

/** A mark is {move, kind, label}, where `kind` is a class and `label` is optional. */
export function drawMark({ move, kind, label }, centreOf, radius, width) {
  const group = (...children) => svg(`g.mark.${kind}.${move.type}`, children);
  if (move.from !== undefined) {
    const ways = crossings(centreOf(move.from), centreOf(move.to), width);
    const [from, to] = ways[0];
    const spot = towards(from, to, distance(from, to) * 0.42, -radius * 0.85);
    return group(
      ways.map((way) => arrow(...way, radius)),
      label && badge(spot, label, radius),
    );
  }
  if (move.territory === undefined) return null;
  const [x, y] = centreOf(move.territory);
  return group(
    svg("circle", { cx: x, cy: y, r: radius * 1.35 }),
    move.armies && badge([x + radius * 1.3, y - radius * 1.2], `+${move.armies}`, radius * 1.15),
  );
}
