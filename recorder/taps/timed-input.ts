import type { Input } from '../../core/input.ts';

/** An input, and how long after its command began it happens. */
export interface TimedInput {
  input: Input;
  afterMs: number;
}
