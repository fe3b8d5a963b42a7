// CBOW and skip-gram on a tiny corpus, as in Python's `word2vec.models`.
// Both matrices have one row for each word, so `Wout` is the transpose of the book's W′.
import { dot, generator, range, sigmoid, softmax, softplus, sum } from "../kit/numbers.js";

/** u + factor v, as a new vector. */
function plusTimes(u, factor, v) {
  const result = u.slice();
  for (let m = 0; m < u.length; m++) result[m] += factor * v[m];
  return result;
}

/** Every window: its sentence, its center's place, and the words given and to be predicted. */
export function examples(documents, { architecture, window: L }) {
  const windowsOf = (ids) =>
    ids.map((center, t) => {
      const context = [...ids.slice(Math.max(t - L, 0), t), ...ids.slice(t + 1, t + 1 + L)];
      const [inputs, targets] = architecture === "cbow" ? [context, [center]] : [[center], context];
      return { ids, t, inputs, targets };
    });
  return documents.filter((ids) => ids.length > 1).flatMap(windowsOf);
}

export function noiseDistribution(counts) {
  const weights = counts.map((count) => count ** 0.75);
  return weights.map((weight) => weight / sum(weights));
}

/** How often each of V words occurs in `ids`. */
export function tally(ids, V) {
  const times = Array(V).fill(0);
  for (const id of ids) times[id] += 1;
  return times;
}

/**
 * Word j is the answer `yes[j]` times and a noise word `no[j]` times. With `no` null, the output
 * layer is the softmax. The loss and the errors are sums over all these questions.
 */
export function forward({ W, Wout }, inputs, yes, no) {
  const h = W[0].map((_, m) => inputs.reduce((total, i) => total + W[i][m], 0) / inputs.length);
  const scores = Wout.map((row) => dot(h, row));
  const predictions = no ? scores.map(sigmoid) : softmax(scores);
  const targets = sum(yes);
  const errors = [];
  let loss = 0;
  for (let j = 0; j < scores.length; j++) {
    const asked = no ? yes[j] + no[j] : targets;
    errors.push(asked * predictions[j] - yes[j]);
    if (yes[j]) loss += yes[j] * (no ? softplus(-scores[j]) : -Math.log(predictions[j]));
    if (no?.[j]) loss += no[j] * softplus(scores[j]);
  }
  return { h, scores, predictions, errors, loss };
}

/** The matrices after one step of gradient descent. Rows that do not change are shared. */
export function descend({ W, Wout }, inputs, { h, errors }, rate) {
  const gradient = h.map(() => 0);
  for (let j = 0; j < errors.length; j++) {
    for (let m = 0; m < h.length; m++) gradient[m] += errors[j] * Wout[j][m];
  }
  const moved = [...W];
  for (const i of inputs) moved[i] = plusTimes(moved[i], -rate / inputs.length, gradient);
  return {
    W: moved,
    Wout: Wout.map((row, j) => (errors[j] ? plusTimes(row, -rate * errors[j], h) : row)),
  };
}

/**
 * `lossOf(weights)` is the mean loss of a prediction over the whole corpus, with the noise words
 * averaged out. `floor` is the least it could be if every score were free.
 */
export function objective(windows, counts, { output, negatives }) {
  const byInputs = new Map();
  for (const { inputs, targets } of windows) {
    const key = [...inputs].sort().join();
    byInputs.set(key, { inputs, targets: [...(byInputs.get(key)?.targets ?? []), ...targets] });
  }
  const chances = output === "negative" ? noiseDistribution(counts) : null;
  const cases = [...byInputs.values()].map(({ inputs, targets }) => ({
    inputs,
    yes: tally(targets, counts.length),
    no: chances?.map((chance) => chance * negatives * targets.length),
  }));
  const mean = (loss) => sum(cases.map(loss)) / sum(windows.map((w) => w.targets.length));
  const cost = (part, whole) => (part ? part * Math.log(whole / part) : 0);
  const least = ({ yes, no }) =>
    sum(yes.map((y, j) => (no ? cost(y, y + no[j]) + cost(no[j], y + no[j]) : cost(y, sum(yes)))));
  return {
    lossOf: (weights) => mean(({ inputs, yes, no }) => forward(weights, inputs, yes, no).loss),
    floor: mean(least),
  };
}

/**
 * Train from fixed random weights, with a rate that falls in a straight line to zero, and keep
 * every step. The run ends early if it diverges.
 */
export function trainNetwork(windows, counts, { output, negatives, dim, rate }, stepCount) {
  const [start, order, noise] = [1, 2, 3].map(generator);
  const randomRows = () => counts.map(() => range(dim).map(() => start.uniform() - 0.5));
  const chances = noiseDistribution(counts);
  const noiseWord = () => {
    let [left, j] = [noise.uniform(), 0];
    while (j < chances.length - 1 && left >= chances[j]) left -= chances[j++];
    return j;
  };
  let [before, unread] = [{ W: randomRows(), Wout: randomRows() }, []];
  const steps = [];
  while (steps.length < stepCount) {
    if (!unread.length) unread = [...windows];
    const [example] = unread.splice(order.below(unread.length), 1);
    const yes = tally(example.targets, counts.length);
    const drawn = output === "negative" && range(negatives * sum(yes)).map(noiseWord);
    const no = drawn ? tally(drawn, counts.length) : null;
    const pass = forward(before, example.inputs, yes, no);
    if (steps.length && !(pass.loss < 200)) break;
    const after = descend(before, example.inputs, pass, rate * (1 - steps.length / stepCount));
    steps.push({ example, yes, no, pass, before, after });
    before = after;
  }
  return steps;
}
