import type { EventOf, RunEvent } from './events.ts';
import type { Prompt } from './model.ts';
import type { UiNode } from './ui.ts';

/** How far back in a prompt the screen is looked for. Without a bound, a growing history would take quadratic time. */
export const RECENT_MESSAGES = 12;

/** A run's evidence and nothing else: not its task's id, not its agent's command. */
export interface Recording {
  instruction: string;
  events: readonly RunEvent[];
  /** Undefined where it was not captured or its blob is damaged. */
  prompt(request: EventOf<'model.request'>): Prompt | undefined;
  /** As `prompt`, but all save the `RECENT_MESSAGES` last messages may be left out. For reading every prompt of a long run. */
  recentPrompt?(request: EventOf<'model.request'>): Prompt | undefined;
  tree(snapshot: EventOf<'snapshot'>): UiNode | undefined;
}

export function recentPromptOf(recording: Recording, request: EventOf<'model.request'>): Prompt | undefined {
  return recording.recentPrompt ? recording.recentPrompt(request) : recording.prompt(request);
}
