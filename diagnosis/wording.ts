import { describeElement, type Point } from '../core/ui.ts';
import type { Meant } from './align/meant.ts';
import type { Told } from './align/told.ts';

/** One line of bounded length, since recorded text may be of any size. */
export function excerpt(text: string, length = 80): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

export function nameOf(element: { role: string; name: string }): string {
  if (element.role === 'document') return 'the bare page';
  return element.name ? `'${excerpt(element.name)}'` : describeElement(element);
}

export function describePoint({ x, y }: Point): string {
  return `(${Math.round(x)}, ${Math.round(y)})`;
}

export function describeTold(told: Told | undefined, crashed = false): string {
  if (!told) return crashed ? 'the agent crashed' : 'the model was not told';
  if (!told.isError && !/\p{L}/u.test(told.text)) return 'the tool reported no error';
  return told.isError ? `the tool reported "${excerpt(told.text, 120)}"` : 'the tool reported success';
}

/** For a finding's target: figures are where counts, times, ids and ports differ between runs. */
export function stable(text: string): string {
  return excerpt(text.replace(/\b(?=[a-f-]*\d)[\da-f-]{8,}\b|\d+/gi, '#'));
}

export function quoted(text: string, length = 80): string {
  return `"${excerpt(text, length)}"`;
}

/** The element that a call named, such as `[7] 'Send'`. */
export function describeMeant({ ref, names, id }: Meant, name = names[0] ?? id ?? 'an element'): string {
  return `${ref === undefined ? '' : `[${excerpt(ref)}] `}'${excerpt(name)}'`;
}
