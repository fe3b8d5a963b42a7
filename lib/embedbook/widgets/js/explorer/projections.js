// Two ways to flatten a few dozen vectors: PCA and t-SNE.
import { dot, generator, range, sum, unit } from "../kit/numbers.js";

/** As Python's `principal_axes`: two axes, and the share of the variance along each. */
export function principalAxes(rows) {
  const mean = Array.from(rows[0], (_, m) => sum(rows.map((row) => row[m])) / rows.length);
  const centered = rows.map((row) => mean.map((value, m) => row[m] - value));
  const gram = centered.map((u) => centered.map((v) => dot(u, v)));
  const total = sum(gram.map((row, i) => row[i]));
  const random = generator(1);
  const found = range(2).map(() => {
    let weights = rows.map(random.normal);
    for (let turn = 0; turn < 200; turn++) weights = unit(gram.map((row) => dot(row, weights)));
    const variance = sum(gram.map((row, i) => weights[i] * dot(row, weights)));
    if (!(variance > total * 1e-9)) return { axis: mean.map(() => 0), share: 0 };
    for (const [i, row] of gram.entries()) {
      for (let j = 0; j < row.length; j++) row[j] -= variance * weights[i] * weights[j];
    }
    const axis = unit(mean.map((_, m) => sum(centered.map((row, i) => weights[i] * row[m]))));
    const sign = Math.sign(Math.max(...axis) + Math.min(...axis)) || 1;
    return { axis: axis.map((value) => value * sign), share: variance / total };
  });
  return { axes: found.map((one) => one.axis), shares: found.map((one) => one.share) };
}

/** t-SNE's P: each point picks neighbors by a Gaussian whose width gives the perplexity. */
export function affinities(rows, perplexity) {
  const squares = rows.map((row) => dot(row, row));
  const picks = rows.map((row, i) => {
    const gaps = rows.map((other, j) => squares[i] + squares[j] - 2 * dot(row, other));
    const least = Math.min(...gaps.filter((_, j) => j !== i));
    let [low, high, chances] = [-8, 12, []]; // the log of the Gaussian's precision
    for (let turn = 0; turn < 18; turn++) {
      const middle = (low + high) / 2;
      const precision = Math.exp(middle);
      const weights = gaps.map((gap, j) => (j === i ? 0 : Math.exp((least - gap) * precision)));
      const total = sum(weights);
      chances = weights.map((weight) => weight / total);
      const entropy = Math.log(total) + precision * (dot(chances, gaps) - least);
      if (entropy > Math.log(perplexity)) low = middle;
      else high = middle;
    }
    return chances;
  });
  return picks.map((row, i) => row.map((p, j) => (p + picks[j][i]) / (2 * rows.length)));
}

/** The gradient of KL(P || Q) for places stored as x0, y0, x1, y1, ... */
export function tsneGradient(P, places, exaggeration = 1) {
  const [pull, push] = [new Float64Array(places.length), new Float64Array(places.length)];
  let total = 0;
  for (let i = 0; i < places.length; i += 2) {
    const row = P[i >> 1];
    // Each pair is met once, and moves its two points in opposite directions.
    for (let j = 0; j < i; j += 2) {
      const dx = places[i] - places[j];
      const dy = places[i + 1] - places[j + 1];
      const q = 1 / (1 + dx * dx + dy * dy);
      const attraction = row[j >> 1] * q;
      total += 2 * q;
      pull[i] += attraction * dx;
      pull[j] -= attraction * dx;
      pull[i + 1] += attraction * dy;
      pull[j + 1] -= attraction * dy;
      push[i] += q * q * dx;
      push[j] -= q * q * dx;
      push[i + 1] += q * q * dy;
      push[j + 1] -= q * q * dy;
    }
  }
  return pull.map((value, i) => 4 * (exaggeration * value - push[i] / total));
}

/** Exact t-SNE from a fixed random start, as pairs of x and y. */
export function tsne(rows) {
  if (rows.length < 2) return rows.map(() => [0, 0]);
  const P = affinities(rows, Math.min(10, Math.max(1, (rows.length - 1) / 3)));
  const random = generator(1);
  const places = Float64Array.from(range(2 * rows.length), () => 0.01 * random.normal());
  const speed = new Float64Array(places.length);
  for (let turn = 0; turn < 300; turn++) {
    const gradient = tsneGradient(P, places, turn < 60 ? 3 : 1);
    for (let i = 0; i < places.length; i++) {
      speed[i] = 0.8 * speed[i] - (rows.length / 4) * gradient[i];
      places[i] += speed[i];
    }
  }
  return rows.map((_, i) => [places[2 * i], places[2 * i + 1]]);
}
