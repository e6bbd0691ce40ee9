import type { Screen } from '../../../../../tasks/oracle/screen.ts';
import { verdictOf } from '../../../web/evaluation.ts';
import type { Tab } from './tab.ts';

/** An oracle's expression, in the served app or in the phone's own page. */
export async function evaluateOn(tab: Tab, expression: string, inSite: boolean): ReturnType<Screen['evaluate']> {
  const contextId = tab.mainWorld(inSite);
  if (contextId === undefined) throw new Error('the served app is not running');
  const reply = await tab.answer(tab.session.send('Runtime.evaluate', { expression, contextId, awaitPromise: true }));
  if (!reply) throw new Error('a dialog has stopped the page');
  return verdictOf(reply);
}
