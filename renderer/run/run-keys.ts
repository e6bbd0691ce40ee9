import type { Shortcut } from '../parts/keys.ts';
import type { Playhead } from './playhead.ts';

const LEAP_STEPS = 10;

/** The keys that move through steps, wherever steps are shown. `show` is given numbers outside the run too. */
export function stepKeys(current: () => number, show: (step: number) => void): Shortcut[] {
  const by = (steps: number) => () => show(current() + steps);
  return [
    { keys: { ArrowUp: by(-1), k: by(-1), ArrowDown: by(1), j: by(1) }, hint: ['↑ ↓', 'step'] },
    { keys: { PageUp: by(-LEAP_STEPS), PageDown: by(LEAP_STEPS) }, hint: ['PgUp PgDn', 'ten steps'], quiet: true },
    { keys: { Home: () => show(1), End: () => show(Infinity) }, hint: ['Home End', 'first, last step'], quiet: true },
  ];
}

export function playheadKeys(playhead: Playhead): Shortcut[] {
  return [
    { keys: { ' ': () => playhead.toggle() }, hint: ['Space', 'play'] },
    ...stepKeys(
      () => playhead.value.step?.number ?? 0,
      (step) => playhead.showStep(step),
    ),
    {
      keys: { ArrowLeft: () => playhead.moveByAction(-1), ArrowRight: () => playhead.moveByAction(1) },
      hint: ['← →', 'action'],
    },
  ];
}

/** A shortcut that has lost a key loses its hint too, which would no longer be true. */
export function without(reserved: readonly string[], shortcuts: Shortcut[]): Shortcut[] {
  return shortcuts.map((shortcut) => {
    const kept = Object.entries(shortcut.keys).filter(([key]) => !reserved.includes(key));
    const lost = Object.keys(shortcut.keys).filter((key) => reserved.includes(key) && !['j', 'k'].includes(key));
    return { ...shortcut, keys: Object.fromEntries(kept), hint: lost.length > 0 ? undefined : shortcut.hint };
  });
}
