// A crossed VAE small enough to watch, with its gradients written by hand.
//
// A text is a list of word ids, and a latent has two dimensions. The encoder averages one row for
// each word: two means, then two log variances. Each decoder draws every word of its text from
// one softmax, and has one row for each word: two weights for the latent, then a bias.
import { dot, generator, range, sigmoid, softplus, sum, unit } from "../kit/numbers.js";

export const SCALE = 6; // 1 / tau
export const THRESHOLD = 0.7; // c
const RATE = 0.1;
const LARGEST = 3.4e38; // the end of float32, in which the chapter's models compute

const zerosLike = (table) => table.map((row) => row.map(() => 0));

/** A text's mean and log variance. */
function encode(encoder, text) {
  const average = [0, 0, 0, 0];
  for (const word of text) {
    for (let k = 0; k < 4; k++) average[k] += encoder[word][k] / text.length;
  }
  return { mean: average.slice(0, 2), logVar: average.slice(2) };
}

/** -log d(text | z). Adds `weight` times its gradient to `slopes` (the decoder's) and `dz`. */
function reconstruct(decoder, z, text, weight, slopes, dz) {
  const logits = decoder.map((row) => row[0] * z[0] + row[1] * z[1] + row[2]);
  const top = Math.max(...logits);
  const powers = logits.map((logit) => Math.exp(logit - top));
  const total = sum(powers);
  // A logit's slope is its word's expected count minus its true count.
  const errors = powers.map((power) => (text.length * power) / total);
  let loss = 0;
  for (const word of text) {
    errors[word] -= 1;
    loss += top - logits[word] + Math.log(total);
  }
  for (let word = 0; word < decoder.length; word++) {
    const error = weight * errors[word];
    for (let k = 0; k < 2; k++) {
      slopes[word][k] += error * z[k];
      dz[k] += error * decoder[word][k];
    }
    slopes[word][2] += error;
  }
  return loss;
}

/** The binary cross-entropy of one question and one answer. Adds its gradient to each `dz`. */
function match(question, answer, y, weight) {
  const cos = dot(question.u, answer.u);
  const logit = SCALE * (cos - THRESHOLD);
  const slope = weight * (sigmoid(logit) - y) * SCALE;
  for (let k = 0; k < 2; k++) {
    question.dz[k] += (slope * (answer.u[k] - cos * question.u[k])) / question.length;
    answer.dz[k] += (slope * (question.u[k] - cos * answer.u[k])) / answer.length;
  }
  return softplus(y ? -logit : logit);
}

/**
 * The latents, the three losses for each pair, and their sum's gradient under the signed `weights`.
 * `tables` is the encoder, the question decoder and the answer decoder. `noise[i][side]` has two
 * standard normal numbers, where side 0 is the question.
 */
export function lossesAndGradient(tables, pairs, noise, weights) {
  const [alpha, beta, gamma] = weights.map((weight) => weight / pairs.length);
  const gradient = tables.map(zerosLike);
  const latents = pairs.map((pair, i) =>
    pair.map((text, side) => {
      const { mean, logVar } = encode(tables[0], text);
      const offset = logVar.map((value, k) => Math.exp(value / 2) * noise[i][side][k]);
      const z = mean.map((value, k) => value + offset[k]);
      return { text, mean, logVar, offset, z, u: unit(z), length: Math.hypot(...z), dz: [0, 0] };
    }),
  );
  let [reconstruction, kl, matching] = [0, 0, 0];
  for (const pair of latents) {
    for (let side = 0; side < 2; side++) {
      const { z, dz } = pair[1 - side]; // the crossing
      const [decoder, slopes] = [tables[1 + side], gradient[1 + side]];
      reconstruction += reconstruct(decoder, z, pair[side].text, alpha, slopes, dz);
    }
    for (const other of latents) matching += match(pair[0], other[1], +(other === pair), gamma);
  }
  for (const { text, mean, logVar, offset, dz } of latents.flat()) {
    for (let k = 0; k < 2; k++) {
      const variance = Math.exp(logVar[k]);
      kl += (mean[k] ** 2 + variance - 1 - logVar[k]) / 2;
      for (const word of text) {
        gradient[0][word][k] += (dz[k] + beta * mean[k]) / text.length;
        gradient[0][word][2 + k] += (dz[k] * offset[k] + beta * (variance - 1)) / 2 / text.length;
      }
    }
  }
  const losses = [reconstruction, kl, matching].map((loss) => loss / pairs.length);
  return { latents, losses, gradient };
}

/**
 * Gradient descent from a fixed start: the losses and latents before each step and after the last.
 * The list ends early if a loss overflows.
 */
export function trainTiny(pairs, size, weights, steps) {
  const { normal } = generator(1);
  const table = (row) => range(size).map(row);
  const tables = [
    table(() => [1.5 * normal(), 1.5 * normal(), -2, -2]),
    ...[0, 1].map(() => table(() => [0.1 * normal(), 0.1 * normal(), 0])),
  ];
  const history = [];
  while (history.length <= steps) {
    const noise = pairs.map((pair) => pair.map(() => [normal(), normal()]));
    const { latents, losses, gradient } = lossesAndGradient(tables, pairs, noise, weights);
    if (!losses.every((loss) => loss < LARGEST)) break;
    history.push({ losses, latents });
    tables.forEach((rows, t) => {
      rows.forEach((row, i) => {
        for (let k = 0; k < row.length; k++) row[k] -= RATE * gradient[t][i][k];
      });
    });
  }
  return history;
}

/** How many questions have a mean nearer, by cosine, to their own answer's than to any other. */
export function rightAnswers(latents) {
  return latents.filter(([question], i) => {
    const cosines = latents.map(([, answer]) => dot(unit(question.mean), unit(answer.mean)));
    return cosines.every((cos, j) => j === i || cos < cosines[i]);
  }).length;
}
