import { z } from 'zod';
import type { RunEvent } from './events.ts';
import type { Origin } from './origin.ts';

/** Marks a run that was made of another tool's log. Unlike its origin, this stays with it through a bundle. */
export const convertedSchema = z.object({
  /** Such as `a browser-use history`. */
  from: z.string(),
  /** What the log calls its agent. */
  agent: z.string(),
});
export type Converted = z.infer<typeof convertedSchema>;

/** What every such run has a `capture.missing` for. */
export const OWN_SCREEN_TRACK = 'independent screen track';

/** Whether nothing watched the screen, so that what is absent from the screen track proves nothing. */
export function isLogOnly(events: readonly RunEvent[]): boolean {
  return events.some((event) => event.type === 'capture.missing' && event.what === OWN_SCREEN_TRACK);
}

/** Such as `a Playwright trace, trace.zip`. Undefined for a run that was recorded in this lab. */
export function describeOrigin({ converted, origin }: { converted?: Converted; origin?: Origin }): string | undefined {
  if (!origin) return converted?.from;
  if (origin.kind !== 'bundle') return `${converted?.from ?? origin.kind}, ${origin.file}`;
  return `${converted ? `${converted.from}, by way of ` : ''}a bundle, ${origin.file}`;
}

/** What a run's warnings say is missing, less their reasons. */
export function missingIn(warnings: string[]): string[] {
  return warnings.flatMap((warning) => /^Missing (.+?): /.exec(warning)?.[1] ?? []);
}

export function whyNotReplayed(id: string, { from }: Converted): string {
  return `Run ${id} cannot be replayed: it came from ${from}, which holds no start state, command or cassette. Write a task for it, and record the agent with \`faillab record\`.`;
}
