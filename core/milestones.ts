import type { RunEvent } from './events.ts';

/** A guest, such as an editor's MCP client, may lie idle for hours between two calls. */
export const LONGEST_GUEST_PAUSE_MS = 30_000;

/** `patienceMs`: how long a milestone is waited for, in a recording that was cut and may have lost its cause. */
export type PlayedEvent = RunEvent & { patienceMs?: number };

/** In words, a page load, a new window or a dialog: what a replay waits for before it goes on. */
export function milestoneOf(event: RunEvent): string | undefined {
  if (event.type === 'navigation' && event.phase !== 'in-page' && !event.subframe && event.location !== 'about:blank') {
    return `a page ${event.phase === 'load' ? 'load' : 'change'} in ${event.window}`;
  }
  if (event.type === 'window' && event.change === 'open') return `the opening of ${event.window}`;
  return event.type === 'dialog' && event.change === 'open' ? `a dialog in ${event.window}` : undefined;
}
