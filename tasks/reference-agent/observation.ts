import type { Control, Observation } from './driver.ts';

/** How much of a screen to put into words. */
export interface Allowance {
  controls: number;
  /** Characters, of the text and of each name or value. */
  text: number;
  name: number;
}

export const WHOLE: Allowance = { controls: Infinity, text: Infinity, name: Infinity };
const UNSPOKEN = new Set(['interactive', 'editable', 'password']);

export function describeControl({ role, name }: Pick<Control, 'role' | 'name'>, index: number, length = 200): string {
  return `[${index}] ${role} ${JSON.stringify(cut(name, length))}`;
}

/** The screen as the model is shown it. Elements are numbered from 1, and keep their numbers if some are left out. */
export function describeObservation(seen: Observation, allowance: Allowance): string {
  const { title, location, controls, text, panes } = seen;
  const entries = mostWanted(controls, allowance.controls).map(([index, control]) =>
    entryOf(control, index, allowance),
  );
  if (controls.length > entries.length)
    entries.push(`…and ${controls.length - entries.length} more. Scroll or search to reach them.`);
  const share = allowance.text / (panes.length + 1);
  return [
    `Page: ${cut(title, allowance.name)} (${cut(location, allowance.name)})`,
    ...['', 'Elements:', ...entries],
    ...['', 'Text:', cut(text.join('\n'), share)],
    ...panes.flatMap((pane) => [
      '',
      `Open ${pane.kind} ${JSON.stringify(cut(pane.title, allowance.name))}:`,
      cut(pane.text.join('\n'), share),
    ]),
  ].join('\n');
}

function entryOf(control: Control, index: number, { name: length }: Allowance): string {
  const { value, beside, states, pane } = control;
  return [
    describeControl(control, index, length),
    ...(beside ? [`beside ${JSON.stringify(cut(beside, length))}`] : []),
    ...(value ? [`value=${JSON.stringify(cut(value, length))}`] : []),
    ...states.filter((state) => !UNSPOKEN.has(state)),
    ...(pane ? [`(in the ${pane.kind})`] : []),
  ].join(' ');
}

/** Those of dialogs first, then those in view. */
function mostWanted(controls: Control[], count: number): [number, Control][] {
  const rank = ({ pane, states }: Control): number =>
    pane?.kind === 'dialog' ? 0 : states.includes('offscreen') ? 2 : 1;
  return controls
    .map((control, at): [number, Control] => [at + 1, control])
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .slice(0, count)
    .sort(([a], [b]) => a - b);
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;
}

/** All the words on a screen, those in its fields too. */
export function wordsOn({ title, text, panes, controls }: Observation): string[] {
  return [
    title,
    ...text,
    ...panes.flatMap((pane) => [pane.title, ...pane.text]),
    ...controls.flatMap(({ name, value }) => [name, value ?? '']),
  ];
}

/** Equal for two looks at a screen on which nothing but a clock or the focus has moved. */
export function stateOf(seen: Observation): string {
  const controls = seen.controls.map(({ role, states, box }) => [role, states.filter((s) => s !== 'focused'), box]);
  const words = wordsOn(seen).map((word) => word.replace(/\d{1,2}(:\d\d){1,2}(\.\d+)?/g, ''));
  return JSON.stringify([seen.location, words, controls]);
}
