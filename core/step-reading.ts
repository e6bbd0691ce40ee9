import type { Box, Point } from './ui.ts';

/** One thing that the model asked for, followed across both tracks. Places are in the units of the screen's inputs. */
export interface IntentReading {
  /** Such as `click [7] 'Send'`. */
  description: string;
  /** The element that it meant, where that was found on screen. */
  target?: { role: string; name: string; box: Box };
  /** Where it pointed, if it gave coordinates. */
  point?: Point;
  /** The ids of the `input` events that carried it out. */
  inputs: number[];
  /** What the tools said of it. */
  told?: { isError: boolean; text: string; event: number };
}

export interface StepReading {
  step: number;
  /** False where the agent acted and its reply is in no form that is known. */
  understood: boolean;
  intents: IntentReading[];
}
