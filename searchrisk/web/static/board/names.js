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
const COSTS = { solid: 400, mark: 40 };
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

  /** The share of `box` that the others cover. */
  cover(box) {
    let area = 0;
    for (const other of new Set(this.#keys(box).flatMap((key) => this.#at(key)))) {
      area +=
        overlap(box.x, box.halfWidth, other.x, other.halfWidth) *
        overlap(box.y, box.halfHeight, other.y, other.halfHeight);
    }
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

const around = ([x, y], half) => ({ x, y, halfWidth: half, halfHeight: half });

/**
 * The centre and `lines` of each name, or null where there is no room. An `urgent` name is always
 * placed. `covered` are the points that marks lie on, and `pixel` is the length of a pixel.
 */
export function placeNames({
  centres,
  forms,
  urgent,
  covered,
  badges,
  radius,
  pixel,
  width,
  height,
}) {
  const boxes = (points, half) =>
    new Boxes(
      6 * LINE * pixel,
      points.map((point) => around(point, half)),
    );
  const [solid, marks] = [boxes(centres, 0.9 * radius), boxes(covered, 0.35 * radius)];
  for (const spot of badges) solid.add(around(spot, Math.max(0.7 * radius, 8 * pixel)));
  const places = centres.map(() => null);
  for (const index of new Set([...urgent, ...centres.keys()])) {
    const tries = forms[index].flatMap((form) => SIDES.map((side) => [form, side]));
    let least = Infinity;
    for (const [rank, [{ lines, width: length }, [across, down]]] of tries.entries()) {
      if (least <= rank) break;
      const [halfWidth, halfHeight] = [(length * pixel) / 2, (lines.length * LINE * pixel) / 2];
      const wanted = centres[index][0] + across * (radius + halfWidth);
      const x = Math.min(Math.max(wanted, halfWidth), width - halfWidth);
      const y = centres[index][1] + down * (1.08 * radius + halfHeight);
      if (y - halfHeight < -MARGIN || y + halfHeight > height + MARGIN) continue;
      const box = { x, y, halfWidth, halfHeight, lines };
      const hidden = solid.cover(box);
      const cost = rank + COSTS.solid * hidden + COSTS.mark * marks.cover(box);
      if (cost < least && (hidden <= TOLERATED_SHARE || urgent.has(index))) {
        [least, places[index]] = [cost, box];
      }
    }
    if (places[index]) solid.add(places[index]);
  }
  return places;
}
