// The measurement of `lab/self_check.py`.

import { logitsAfter } from "./engine.ts";

/**
 * For each division of one prompt: the most that a logit differs from that of the whole prompt, in
 * standard deviations. It is not finite if a logit is not, or if all are equal.
 */
export async function logitErrors(divisions: number[][][]): Promise<number[]> {
  const whole = await logitsAfter([divisions[0]?.flat() ?? []]);
  const mean = whole.reduce((sum, logit) => sum + logit, 0) / whole.length;
  const variance = whole.reduce((sum, logit) => sum + (logit - mean) ** 2, 0) / whole.length;
  const errors = [];
  for (const parts of divisions) {
    const logits = await logitsAfter(parts);
    const gaps = whole.map((logit, token) => Math.abs(logit - (logits[token] ?? Number.NaN)));
    errors.push(gaps.reduce((most, gap) => Math.max(most, gap), 0) / Math.sqrt(variance));
  }
  return errors;
}
