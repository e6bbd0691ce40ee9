import type { Observation } from '../driver.ts';
import type { Guards } from './guards.ts';

/** What the model may see of a screen. Unguarded, that is the main content, less whatever has no label. */
export function exposed(seen: Observation, guards: Guards): Observation {
  if (guards.has('state-exposure-gap')) return seen;
  return { ...seen, panes: [], controls: seen.controls.filter(({ name, pane }) => name !== '' && !pane) };
}
