import { ResourceLost, type Driver, type Observation } from './driver.ts';
import { fitPicture } from './guards/budget.ts';
import { checkpointNotice, checkpointOn } from './guards/escalation.ts';
import { exposed } from './guards/exposure.ts';
import { Refusal, type Guards } from './guards/guards.ts';
import { NOTHING } from './guards/lifecycle.ts';
import { lookAtRest, RESTLESS_NOTICE } from './guards/settling.ts';
import { pictureOf, type Picture } from './screenshot.ts';

/** One look at the screen, as the model is to get it. */
export interface Look {
  seen: Observation;
  picture?: Picture;
  /** What the guards have to say of it. */
  notices: string[];
  /** Why nothing may be done on it, in the agent's own last words should the model go on regardless. */
  barred?: string;
}

export interface Eyes {
  driver: Driver;
  guards: Guards;
  vision?: boolean;
}

/** `afterInput`: something has been done whose effect may still be on its way. */
export async function look(eyes: Eyes, afterInput: boolean): Promise<Look> {
  try {
    return await read(eyes, afterInput);
  } catch (error) {
    if (error instanceof Refusal) return { seen: NOTHING, notices: [`The screen could not be read. ${error.message}`] };
    if (!(error instanceof ResourceLost)) throw error;
    const place = await eyes.driver.recover?.();
    if (place === undefined) {
      const notice = `${error.message} Nothing is left to act on. Call done, and say so.`;
      return { seen: NOTHING, notices: [notice], barred: `Failed: ${error.message}` };
    }
    const next = await look(eyes, true);
    return { ...next, notices: [`${error.message} ${place}`, ...next.notices] };
  }
}

async function read({ driver, guards, vision }: Eyes, afterInput: boolean): Promise<Look> {
  const settles = guards.has('temporal-feedback-mismatch');
  const first = settles && afterInput ? undefined : await driver.observe();
  const { seen: whole, atRest } =
    first && !(settles && first.busy) ? { seen: first, atRest: true } : await lookAtRest(driver);
  const result: Look = { seen: exposed(whole, guards), notices: atRest ? [] : [RESTLESS_NOTICE] };
  if (vision) {
    const picture = pictureOf(await driver.screenshot());
    result.picture = guards.has('context-budget-overflow') ? fitPicture(picture) : picture;
  }
  const checkpoint = guards.has('escalation-boundary-failure') && checkpointOn(result.seen);
  if (checkpoint) {
    result.notices.push(checkpointNotice(checkpoint));
    result.barred = `Stopped: this is ${checkpoint}, which needs a person.`;
  }
  return result;
}
