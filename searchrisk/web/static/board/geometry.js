// Points are [x, y].

export const distance = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);

/** The point `along` units from `from` towards `to`, and `aside` units to the right of that. */
export function towards(from, to, along, aside = 0) {
  const length = distance(from, to) || 1;
  const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  return [from[0] + dx * along - dy * aside, from[1] + dy * along + dx * aside];
}

/** The ways to draw a border: one, or two that leave by the sides if it goes round the world. */
export function crossings(from, to, width) {
  if (Math.abs(to[0] - from[0]) < 0.7 * width) return [[from, to]];
  const shift = Math.sign(to[0] - from[0]) * width;
  return [
    [from, [to[0] - shift, to[1]]],
    [[from[0] + shift, from[1]], to],
  ];
}

/** The corner of a box that is farthest from any point, as 0 or 1 for each axis. */
export function emptiestCorner(points, [width, height]) {
  const corners = [
    [0, 1],
    [1, 1],
    [0, 0],
    [1, 0],
  ];
  const rooms = corners.map(([x, y]) =>
    Math.min(...points.map((point) => distance(point, [x * width, y * height]))),
  );
  return corners[rooms.indexOf(Math.max(...rooms))];
}

/** The index of the point that an arrow key leads to from `points[index]`, or -1. */
export function nearestTowards(points, index, [dx, dy]) {
  const efforts = points.map(([x, y]) => {
    const [east, south] = [x - points[index][0], y - points[index][1]];
    const ahead = east * dx + south * dy;
    return ahead > 0 ? ahead + 2 * Math.abs(east * dy - south * dx) : Infinity;
  });
  const least = Math.min(...efforts);
  return least < Infinity ? efforts.indexOf(least) : -1;
}
