import { InputError } from '../../../core/errors.ts';
import { visible } from '../../../core/visible.ts';
import { fileWithin } from './pictures.ts';
import { readText } from './text.ts';

/** The number that a benchmark's evaluator left in a file. Undefined where it left none. */
export function readScore(folder: string, name: string): number | undefined {
  const file = fileWithin(folder, name);
  const written = file ? readText(file).trim() : '';
  if (written === '' || written === 'None') return undefined;
  const score = /^(true|false)$/i.test(written) ? Number(/^t/i.test(written)) : Number(written);
  if (Number.isFinite(score)) return score;
  throw new InputError(`${name} holds "${visible(written.slice(0, 40))}". It should hold a score, such as 1.0.`);
}
