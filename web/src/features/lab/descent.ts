/** Full-batch gradient descent on one linear unit, on whichever back end of TF.js is running. */
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients";

/** Scaled rows, one after another, with their targets. */
export interface Batch {
  features: Float32Array;
  targets: Float32Array;
}

/** The weights after an epoch, and their mean squared errors in scaled units. */
export interface Epoch {
  weights: number[];
  trainLoss: number;
  testLoss: number;
}

export interface Descent {
  /** The untrained line first, and then one epoch a call. */
  next(): Epoch;
  dispose(): void;
}

export function descend(train: Batch, test: Batch, rate: number): Descent {
  const width = train.features.length / train.targets.length;
  const [training, testing] = [train, test].map(({ features, targets }) => [
    tf.tensor2d(features, [targets.length, width]),
    tf.tensor2d(targets, [targets.length, 1]),
  ]);
  const weights = tf.tidy(() => tf.variable(tf.zeros([width, 1])));
  const optimizer = tf.train.sgd(rate);
  const loss = ([x, y]: tf.Tensor[]) => tf.mean<tf.Scalar>(tf.square(tf.sub(tf.matMul(x, weights), y)));
  return {
    next() {
      const [trainLoss, testLoss, ...values] = tf.tidy(() => {
        const before = tf.clone(weights);
        const tested = loss(testing);
        const trained = optimizer.minimize(() => loss(training), true, [weights]) as tf.Scalar;
        // One read an epoch: on a GPU, each is a wait.
        const parts = [trained, tested, before].map((part) => tf.reshape(part, [-1]));
        return Array.from(tf.concat(parts).dataSync());
      });
      return { weights: values, trainLoss, testLoss };
    },
    dispose() {
      tf.dispose([training, testing, weights]);
      optimizer.dispose();
    },
  };
}

/** Whether an epoch's loss is what plain arithmetic makes it. It isn't in half precision, or on a lost GPU. */
export function isSound({ features, targets }: Batch, { weights, trainLoss }: Epoch): boolean {
  let squares = 0;
  targets.forEach((target, row) => {
    const guess = weights.reduce((sum, weight, i) => sum + weight * features[row * weights.length + i], 0);
    squares += (guess - target) ** 2;
  });
  const expected = squares / targets.length;
  return Math.abs(trainLoss - expected) <= 1e-3 * expected + 1e-9;
}

/** The lab's test vector: whether an epoch takes the step that calculus gives, in full precision. */
export function learnsRightly(): boolean {
  const [rows, slope, rate] = [1000, 1 / 3, 0.2];
  // WebGL reads back a short result and a longer one with different shaders, and this links both.
  return [2, 3].every((width) => {
    const features = new Float32Array(rows * width).fill(1);
    const batch = { features, targets: new Float32Array(rows).fill(slope) };
    const descent = descend(batch, batch, rate);
    descent.next();
    const { weights } = descent.next();
    descent.dispose();
    return weights.every((weight) => Math.abs(weight - 2 * rate * slope) < 1e-5);
  });
}

/** The untrained line's loss is 1, and no step of a rate that converges raises it. The rest is for rounding. */
const RUNAWAY_LOSS = 1.0001;

export const hasRunAway = ({ trainLoss }: Epoch): boolean => trainLoss > RUNAWAY_LOSS;
