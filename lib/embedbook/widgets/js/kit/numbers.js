// Arrays from Python, a little linear algebra, and numbers as text.

const ARRAY_TYPES = { int8: Int8Array, int16: Int16Array, float32: Float32Array };

/** The inverse of Python's `pack`: nested arrays whose innermost level is a Float32Array. */
export function unpack({ dtype, shape, scale, bytes }) {
  const text = atob(bytes);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) raw[i] = text.charCodeAt(i);
  const flat = new Float32Array(new ARRAY_TYPES[dtype](raw.buffer)).map((value) => value * scale);
  const nest = (values, [count, ...rest]) => {
    if (!rest.length) return values;
    const size = values.length / count;
    return range(count).map((i) => nest(values.subarray(i * size, (i + 1) * size), rest));
  };
  return nest(flat, shape);
}

// The widgets that train call these thousands of times for one click, so they are plain loops.
export function range(count) {
  const numbers = [];
  for (let i = 0; i < count; i++) numbers.push(i);
  return numbers;
}

export function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const sigmoid = (x) => 1 / (1 + Math.exp(-x));
export const softplus = (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))); // −log σ(−x)

export function dot(u, v) {
  let total = 0;
  for (let i = 0; i < u.length; i++) total += u[i] * v[i];
  return total;
}

/** The vector at length 1. A vector of zeros stays zero. */
export function unit(vector) {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export const cosine = (u, v) => dot(unit(u), unit(v));

export function softmax(scores) {
  const top = extent(scores)[1];
  const weights = [];
  for (let i = 0; i < scores.length; i++) weights.push(Math.exp(scores[i] - top));
  const total = sum(weights);
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return weights;
}

/** The places of the `count` largest values, largest first. */
export function largest(values, count) {
  // A typed array sorts far faster, so it finds the cut, and only what passes is put in order.
  const cut = Float64Array.from(values).sort().at(-count) ?? -Infinity;
  return range(values.length)
    .filter((i) => !(values[i] < cut))
    .sort((i, j) => values[j] - values[i])
    .slice(0, count);
}

/** The least and the greatest finite value. */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 1];
}

/** A seeded generator: `uniform()` in [0, 1), `below(n)` and `normal()`. */
export function generator(seed) {
  let state = seed >>> 0;
  const uniform = () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  return {
    uniform,
    below: (count) => Math.floor(uniform() * count),
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}

const AS_WHOLE_NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const AS_THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** A number to about three significant digits, with a true minus sign. */
export function short(value) {
  if (!Number.isFinite(value)) return "not finite";
  const size = Math.abs(value);
  if (size && (size >= 1e6 || size < 1e-3)) {
    return value
      .toExponential(1)
      .replace(/(\.0)?e\+?/, "e")
      .replaceAll("-", "−");
  }
  return (size >= 100 ? AS_WHOLE_NUMBER : AS_THREE_DIGITS).format(value || 0).replace("-", "−");
}

export function fixed(value, digits = 2) {
  const text = value.toFixed(digits);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

export const percent = (value, digits = 0) => `${fixed(100 * value, digits)}%`;
