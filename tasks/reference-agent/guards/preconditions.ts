import { setTimeout as sleep } from 'node:timers/promises';
import { hasState } from '../../../core/ui.ts';
import type { Control, Driver, Focus } from '../driver.ts';
import { Refusal } from './guards.ts';

const PATIENCE_MS = 5000;
/** On a slow machine the time can run out within one look. */
const LEAST_LOOKS = 5;
const GAP_MS = 100;

/** Looks until there is no objection, and refuses with the last one if they do not cease. */
async function once<T>(look: () => Promise<T>, objection: (found: T) => string | undefined): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let looks = 1; ; looks++) {
    const found = await look();
    const reason = objection(found);
    if (reason === undefined) return found;
    if (looks >= LEAST_LOOKS && performance.now() > deadline) throw new Refusal(reason);
    await sleep(GAP_MS);
  }
}

/** The control, in view and enabled. `stale`: there has been input since it was seen. */
export async function readyForClick(control: Control, stale: boolean, driver: Driver): Promise<Control> {
  await driver.raise();
  if (!stale && !hasState(control, 'offscreen') && !hasState(control, 'disabled')) return control;
  await driver.reveal(control);
  const refresh = async (): Promise<Control> => {
    const now = await driver.refresh(control);
    if (!now) throw new Refusal('That element is no longer on the screen.');
    return now;
  };
  return once(refresh, (now) => {
    if (hasState(now, 'disabled')) return 'That element is disabled, so it was not clicked.';
    return hasState(now, 'offscreen') ? 'That element could not be brought into view.' : undefined;
  });
}

function inOtherWindow({ otherWindow }: Focus): string | undefined {
  return otherWindow === undefined ? undefined : `The window "${otherWindow}" has the keyboard, so no keys were sent.`;
}

export async function readyForKeys(driver: Driver): Promise<void> {
  await driver.raise();
  await once(() => driver.focus(), inOtherWindow);
}

/** `clicked` may be the field itself, or something that opens one. An app that lists nothing is taken on trust. */
export async function readyForText(
  clicked: Control | undefined,
  listsControls: boolean,
  driver: Driver,
): Promise<void> {
  await driver.raise();
  const takesText = ({ control }: Focus): boolean => {
    if (!control) return !listsControls;
    if (clicked && hasState(clicked, 'editable')) return control.key === clicked.key;
    return hasState(control, 'editable');
  };
  const missing = clicked ? 'That element did not take the focus as a field' : 'No field has the focus';
  await once(
    () => driver.focus(),
    (focus) => inOtherWindow(focus) ?? (takesText(focus) ? undefined : `${missing}, so nothing was typed.`),
  );
}
