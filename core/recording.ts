import type { EventOf, RunEvent } from './events.ts';
import type { Prompt } from './model.ts';
import type { UiNode } from './ui.ts';

/** A run's evidence and nothing else: not its task's id, not its agent's command. */
export interface Recording {
  instruction: string;
  events: readonly RunEvent[];
  /** Undefined where it was not captured or its blob is damaged. */
  prompt(request: EventOf<'model.request'>): Prompt | undefined;
  tree(snapshot: EventOf<'snapshot'>): UiNode | undefined;
}
