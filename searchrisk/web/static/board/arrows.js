// Moves drawn over the map: an arrow for a march, a ring and a badge for a placement.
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

/** Points along a line, about `step` apart. */
function pointsOn(from, to, step) {
  const length = Math.ceil(distance(from, to) / step);
  return Array.from({ length }, (_, index) => towards(from, to, index * step));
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
  if (name === undefined || !["best", "own", "tried"].includes(kind)) return null;
  const [cx, cy] = centreOf(name);
  return svg("circle.spotlight", { cx, cy, r: radius * 3.4 });
}

export const placesOf = ({ from, to, territory }) =>
  [from, to, territory].filter((name) => name !== undefined);

/**
 * A mark is {move, kind, label}, where `kind` is a class and `label` is optional. Marks of the same
 * place stand side by side. Each becomes {shape, badge, points, spot}: what it covers, and
 * where its badge is.
 */
export function drawMarks(marks, centreOf, { radius, pixel, width }) {
  const placed = marks.filter(({ move }) => placesOf(move).length);
  const groups = Map.groupBy(placed, ({ move }) => JSON.stringify(placesOf(move)));
  return placed.map((mark) => {
    const { move, kind } = mark;
    const alike = groups.get(JSON.stringify(placesOf(move)));
    const lane = alike.indexOf(mark);
    const { shapes, points, spot } =
      move.from === undefined
        ? ring(centreOf(move.territory), lane, radius, width)
        : march(mark, lane - (alike.length - 1) / 2, centreOf, radius, width);
    const label = mark.label ?? (move.type === "place" && `+${move.armies}`);
    const group = (children) => svg(`g.mark.${kind}.${move.type}`, children);
    return {
      shape: group(shapes),
      badge: label && group(badge(spot, label, Math.max(1.1 * radius, 12 * pixel))),
      points,
      spot: label && spot,
    };
  });
}

function ring([x, y], lane, radius, width) {
  const aside = radius * (lane % 2 ? -1.5 : 1.5);
  const isOffMap = x + 1.5 * aside > width || x + 1.5 * aside < 0;
  return {
    shapes: svg("circle", { cx: x, cy: y, r: radius * (1.35 + 0.35 * lane) }),
    points: [],
    spot: isOffMap ? [x, y + radius * (lane % 2 ? 2 : -2)] : [x + aside, y - radius * 1.3],
  };
}

function march({ move }, lane, centreOf, radius, width) {
  const ways = crossings(centreOf(move.from), centreOf(move.to), width).map(([from, to]) =>
    [0, distance(from, to)].map((along) => towards(from, to, along, lane * radius * 1.2)),
  );
  const [from, to] = ways[0];
  return {
    shapes: ways.map((way) => arrow(...way, radius)),
    points: ways.flatMap((way) => pointsOn(...way, radius * 0.7)),
    spot: towards(from, to, distance(from, to) * 0.42, radius * (lane > 0 ? 0.85 : -0.85)),
  };
}
