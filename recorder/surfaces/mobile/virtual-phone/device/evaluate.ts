import type { Screen } from '../../../../../tasks/oracle/screen.ts';
import type { Tab } from './tab.ts';

/** An oracle's expression, in the served app or in the phone's own page. */
export async function evaluateOn(tab: Tab, expression: string, inSite: boolean): ReturnType<Screen['evaluate']> {
  const contextId = tab.mainWorld(inSite);
  if (contextId === undefined) throw new Error('the served app is not running');
  const reply = await tab.answer(tab.session.send('Runtime.evaluate', { expression, contextId, awaitPromise: true }));
  if (!reply) throw new Error('a dialog has stopped the page');
  const { result, exceptionDetails: thrown } = reply;
  if (thrown) throw new Error(thrown.exception?.description?.split('\n')[0] ?? thrown.text);
  if (result.objectId) return { truthy: true, shown: result.description?.split('\n')[0] ?? result.type };
  const { unserializableValue: special } = result;
  if (special) return { truthy: !['NaN', '-0', '0n'].includes(special), shown: special };
  return { truthy: Boolean(result.value), shown: JSON.stringify(result.value) ?? 'undefined' };
}
