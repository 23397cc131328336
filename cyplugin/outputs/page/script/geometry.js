// Points are pairs of x and y, with y running down.

export const clamped = (value, least, most) => Math.min(most, Math.max(least, value));

export const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);

export const towards = (a, b, share) => [
  a[0] + (b[0] - a[0]) * share,
  a[1] + (b[1] - a[1]) * share,
];

/** Return the rectangle that some rows of boxes cover, with a margin. */
export function extentOf(rows, { x, y, width, height }, margin) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const row of rows) {
    left = Math.min(left, x[row] - width[row] / 2 - margin);
    top = Math.min(top, y[row] - height[row] / 2 - margin);
    right = Math.max(right, x[row] + width[row] / 2 + margin);
    bottom = Math.max(bottom, y[row] + height[row] / 2 + margin);
  }
  return { left, top, width: right - left, height: bottom - top };
}

export function holds({ x, y, width, height }, row, point) {
  return (
    Math.abs(point[0] - x[row]) <= width[row] / 2 && Math.abs(point[1] - y[row]) <= height[row] / 2
  );
}

/** Cut a length off the end of a course. */
export function shortened(points, length) {
  for (let k = points.length - 1; k > 0; k--) {
    const step = distance(points[k], points[k - 1]);
    if (step > length)
      return [...points.slice(0, k), towards(points[k], points[k - 1], length / step)];
    length -= step;
  }
  return points.slice(0, 1);
}

/** Shift a course's two ends, and the points between them in proportion. */
export function dragged(points, first, last) {
  let whole = 0;
  const reached = points.map((point, k) => (whole += k && distance(points[k - 1], point)));
  return points.map((point, k) => {
    const shift = towards(first, last, reached[k] / (whole || 1));
    return [point[0] + shift[0], point[1] + shift[1]];
  });
}

/** Find where the way from a point in a box to another point leaves the box. */
export function leaving(from, to, centre, width, height) {
  const share = (k, size) => {
    const way = to[k] - from[k];
    return way ? (centre[k] + (Math.sign(way) * size) / 2 - from[k]) / way : Infinity;
  };
  return towards(from, to, Math.min(share(0, width), share(1, height), 1));
}

export function distanceToCourse(point, points) {
  let least = Infinity;
  for (let k = 1; k < points.length; k++) {
    const [a, b] = [points[k - 1], points[k]];
    const along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    const share = clamped(along / (distance(a, b) ** 2 || 1), 0, 1);
    least = Math.min(least, distance(point, towards(a, b, share)));
  }
  return least;
}
