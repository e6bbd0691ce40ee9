import type { Control, Observation } from './page-driver.ts';

const MAX_CONTROLS = 200;
const MAX_TEXT = 4000;

export function describeControl({ role, name }: Control, index: number): string {
  return `[${index}] ${role} ${JSON.stringify(name.slice(0, 200))}`;
}

/** The screen as the model is shown it. Elements are numbered from 1. */
export function describeObservation({ title, location, controls, text }: Observation): string {
  const entries = controls.slice(0, MAX_CONTROLS).map((control, at) => {
    const value = control.value === undefined ? [] : [`value=${JSON.stringify(control.value.slice(0, 200))}`];
    return [describeControl(control, at + 1), ...value, ...control.states].join(' ');
  });
  if (controls.length > MAX_CONTROLS) entries.push(`…and ${controls.length - MAX_CONTROLS} more.`);
  const words = text.join('\n');
  const shown = words.length > MAX_TEXT ? `${words.slice(0, MAX_TEXT)}…` : words;
  return [`Page: ${title} (${location})`, '', 'Elements:', ...entries, '', 'Text:', shown].join('\n');
}
