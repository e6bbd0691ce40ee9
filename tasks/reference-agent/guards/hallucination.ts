import type { Control, Observation } from '../driver.ts';
import { stateOf, wordsOn } from '../observation.ts';
import { Refusal, type Guards } from './guards.ts';

export function controlAt(index: number, { controls }: Observation, guards: Guards): Control {
  const control = controls[index - 1];
  if (!control && guards.has('observation-hallucination')) {
    const listed = controls.length === 0 ? 'The list is empty' : `The list goes from 1 to ${controls.length}`;
    throw new Refusal(`There is no element [${index}]. ${listed}.`);
  }
  return control as Control;
}

/** Fields reformat what they are given, so only letters and digits are compared. */
const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** What the screens so far say for or against a claim of success. */
export class Evidence {
  private unseen: string[] = [];
  private firstState: string | undefined;
  private changed = false;
  private acted = false;
  private objected = false;

  saw(seen: Observation): void {
    const state = stateOf(seen);
    this.changed ||= state !== (this.firstState ??= state);
    const shown = letters(wordsOn(seen).join(''));
    this.unseen = this.unseen.filter((text) => !shown.includes(letters(text)));
  }

  noteInput(): void {
    this.acted = true;
  }

  /** Text that was typed where it should show. */
  expect(text: string): void {
    this.unseen.push(text);
  }

  /** Objects only once: a screen can hide a true success, and the model may know better. */
  checkClaim(): void {
    const [text] = this.unseen;
    if (this.objected || (text === undefined && (this.changed || !this.acted))) return;
    this.objected = true;
    const doubt =
      text === undefined
        ? 'The screen has not changed since the start'
        : `The text ${JSON.stringify(text)} never appeared on the screen`;
    throw new Refusal(`${doubt}, so the task may not be done. Check before you call done again.`);
  }
}
