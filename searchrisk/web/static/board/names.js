// Finds each name a place beside its token. All lengths are in units of the map.

export const MARGIN = 14; // around the map
const NAME_PIXELS = 10;
export const LINE = 1.05 * NAME_PIXELS;
// Where a name may stand, as steps from its token, the best first.
const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [0.75, 0.85],
  [-0.75, 0.85],
  [0.75, -0.85],
  [-0.75, -0.85],
];
// What it costs to cover the whole of a name, against 1 for each step down SIDES.
const COSTS = { solid: 4000, mark: 1500, label: 60 };
const [COST_OF_MISLEADING, COST_OF_LEAVING_OUT] = [400, 2000];
// A few names that come off as badly as this get more passes, in which they choose first.
const [BAD_COST, FEW_NAMES, MOST_PASSES] = [100, 8, 8];
const TOLERATED_SHARE = 0.03;
const LONGEST_LINE = 18;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `600 ${NAME_PIXELS}px ${getComputedStyle(document.documentElement).fontFamily}`;

/** Names that begin alike differ at the end, so a long line loses its middle. */
function shortened(line) {
  const letters = [...line];
  if (letters.length <= LONGEST_LINE) return line;
  return [...letters.slice(0, LONGEST_LINE / 2), "…", ...letters.slice(1 - LONGEST_LINE / 2)].join(
    "",
  );
}

/** The ways to write a name, on one line or two, the best first. Each is {lines, width}. */
export function formsOf(name) {
  const offCentre = (at) => Math.abs(at - name.length / 2);
  const breaks = [...name.matchAll(/[ _/-](?=.)/g)].map(({ index }) => index + 1);
  const [at] = breaks.sort((a, b) => offCentre(a) - offCentre(b));
  const two = at && [name.slice(0, at).trim(), name.slice(at)];
  const one = (!two || name.length <= LONGEST_LINE) && [name];
  return [one, two].filter(Boolean).map((whole) => {
    const lines = whole.map(shortened);
    return { lines, width: Math.max(...lines.map((line) => ruler.measureText(line).width)) + 3 };
  });
}

/** Boxes, each {x, y, halfWidth, halfHeight}, filed by the squares of a grid that they touch. */
class Boxes {
  #squares = new Map();

  constructor(side, boxes) {
    this.side = side;
    for (const box of boxes) this.add(box);
  }

  add(box) {
    for (const key of this.#keys(box)) this.#squares.set(key, [...this.#at(key), box]);
  }

  /** Those in the squares that `box` touches. */
  near(box) {
    return new Set(this.#keys(box).flatMap((key) => this.#at(key)));
  }

  /** The share of `box` that the others cover. */
  cover(box) {
    let area = 0;
    for (const other of this.near(box)) area += overlapArea(box, other);
    return area / (4 * box.halfWidth * box.halfHeight);
  }

  #at(key) {
    return this.#squares.get(key) ?? [];
  }

  #keys({ x, y, halfWidth, halfHeight }) {
    const square = (at) => Math.floor(at / this.side);
    const keys = [];
    for (let column = square(x - halfWidth); column <= square(x + halfWidth); column++) {
      for (let line = square(y - halfHeight); line <= square(y + halfHeight); line++) {
        keys.push(column * 4096 + line);
      }
    }
    return keys;
  }
}

const overlap = (a, halfA, b, halfB) =>
  Math.max(0, Math.min(a + halfA, b + halfB) - Math.max(a - halfA, b - halfB));

const overlapArea = (a, b) =>
  overlap(a.x, a.halfWidth, b.x, b.halfWidth) * overlap(a.y, a.halfHeight, b.y, b.halfHeight);

const around = ([x, y], half) => ({ x, y, halfWidth: half, halfHeight: half });

/** Whether another token stands right by the name, and nearer to its middle than its own. */
function isMisleading(box, [x, y], tokens, radius) {
  const reach = { ...box, halfWidth: box.halfWidth + radius, halfHeight: box.halfHeight + radius };
  const own = Math.hypot(box.x - x, box.y - y);
  return [...tokens.near(reach)].some(
    (token) => overlapArea(reach, token) > 0 && Math.hypot(box.x - token.x, box.y - token.y) < own,
  );
}

/** A line from a token along its name, which could otherwise be taken for another's. */
export function leaderTo({ x, y, halfWidth, halfHeight }, [fromX, fromY]) {
  const [across, down] = [Math.sign(x - fromX) * halfWidth, y < fromY ? -halfHeight : halfHeight];
  return `M${fromX},${fromY}L${x - across},${y + down}H${x + across}`;
}

/** The boxes in which a name could stand, the best first. */
function* placesFor(forms, centre, { radius, pixel, width, height }) {
  for (const { lines, width: length } of forms) {
    const [halfWidth, halfHeight] = [(length * pixel) / 2, (lines.length * LINE * pixel) / 2];
    for (const [across, down] of SIDES) {
      const wanted = centre[0] + across * (radius + halfWidth);
      const x = Math.min(Math.max(wanted, halfWidth), width - halfWidth);
      const y = centre[1] + down * (1.08 * radius + halfHeight);
      const fits = y - halfHeight >= -MARGIN && y + halfHeight <= height + MARGIN;
      if (fits) yield { x, y, halfWidth, halfHeight, lines };
    }
  }
}

/** Gives each name, in that `order`, the cheapest place that is left. */
function placeInOrder(order, scenery) {
  const { centres, labels, forms, urgent, covered, badges, radius, pixel } = scenery;
  const boxes = (points, half) =>
    new Boxes(
      6 * LINE * pixel,
      points.map((point) => around(point, half)),
    );
  const [tokens, solid] = [boxes(centres, 0.9 * radius), boxes(centres, 0.9 * radius)];
  const [marks, titles] = [boxes(covered, 0.35 * radius), boxes(labels, 2.2 * radius)];
  for (const spot of badges) solid.add(around(spot, Math.max(0.7 * radius, 8 * pixel)));
  const places = centres.map(() => null);
  for (const index of order) {
    let [least, rank] = [Infinity, 0];
    for (const box of placesFor(forms[index], centres[index], scenery)) {
      if (least <= ++rank) break;
      const hidden = solid.cover(box);
      if (hidden > TOLERATED_SHARE && !urgent.has(index)) continue;
      const misleads = isMisleading(box, centres[index], tokens, radius);
      const covers =
        COSTS.solid * hidden + COSTS.mark * marks.cover(box) + COSTS.label * titles.cover(box);
      const cost = rank + covers + COST_OF_MISLEADING * misleads;
      if (cost < least) [least, places[index]] = [cost, { ...box, cost, misleads }];
    }
    if (places[index]) solid.add(places[index]);
  }
  return places;
}

/**
 * The box and `lines` of each name and whether it `misleads`, or null where there is no room. An
 * `urgent` name is always placed. `covered` are the points that marks lie on, `labels` those of the
 * continents' names, and `pixel` is the length of a pixel.
 */
export function placeNames(scenery) {
  const all = [...scenery.centres.keys()];
  const costOf = (place) => place?.cost ?? COST_OF_LEAVING_OUT;
  const total = (places) => places.reduce((sum, place) => sum + costOf(place), 0);
  let order = [...new Set([...scenery.urgent, ...all])];
  let best;
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const places = placeInOrder(order, scenery);
    if (!best || total(places) < total(best)) best = places;
    const worst = all.filter((index) => costOf(places[index]) >= BAD_COST);
    if (!worst.length || worst.length > FEW_NAMES) break;
    order = [...new Set([...worst, ...order])];
  }
  return best;
}
