import { LabFault, messageOf } from '../../../core/errors.ts';
import type { WebStart } from '../../../core/task.ts';
import { TIMED_OUT, until, within } from '../../waiting.ts';
import { describeThrow } from './evaluation.ts';
import type { Tab } from './tab.ts';

const LOAD_PATIENCE_MS = 30_000;

export function withSeed(text: string, seed: number): string {
  return text.replaceAll('{seed}', String(seed));
}

/** Loads the page and runs the task's script in it. Resolves to the instruction, where the page gives it. */
export async function openStartPage(
  tab: Tab,
  url: string,
  start: WebStart,
  seed: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  const problem = await within(LOAD_PATIENCE_MS, load(tab, url, signal).catch(messageOf));
  if (problem !== undefined) {
    const reason = problem === TIMED_OUT ? `it was still loading after ${LOAD_PATIENCE_MS / 1000}s` : problem;
    throw new LabFault(
      `The start page ${url} did not load: ${reason}. Check the task's start, and that the site is up.`,
    );
  }
  // So that Back does not lead to the blank page that the tab began on.
  tab.session.post('Page.resetNavigationHistory');
  if (start.script) await run(tab, 'start.script', withSeed(start.script, seed));
  if (!start.instructionFrom) return undefined;
  const instruction = await run(tab, 'start.instructionFrom', start.instructionFrom);
  if (typeof instruction === 'string' && instruction.trim()) return instruction.trim();
  throw new LabFault(`The task's start.instructionFrom gave ${JSON.stringify(instruction)}, and not an instruction.`);
}

async function load(tab: Tab, url: string, signal: AbortSignal): Promise<string | undefined> {
  const { session } = tab;
  const statuses = new Map<string, number>();
  const commits = new Set<string>();
  session.on('Network.responseReceived', ({ type, loaderId, response }) => {
    if (type === 'Document') statuses.set(loaderId, response.status);
  });
  session.on('Page.frameNavigated', ({ frame }) => commits.add(frame.loaderId));
  const { errorText, loaderId = '' } = await session.send('Page.navigate', { url });
  if (errorText && !errorText.includes('HTTP_RESPONSE_CODE')) return errorText;
  // A dialog holds up the load until the agent answers it.
  const ready = (): boolean =>
    tab.state !== 'open' || (commits.has(loaderId) && (tab.loaded || tab.dialog !== undefined));
  await until(ready, LOAD_PATIENCE_MS * 2, signal);
  const status = statuses.get(loaderId) ?? 0;
  if (status >= 400) return `the server answered ${status}`;
  return tab.state === 'open' ? errorText : `its tab ${tab.state}`;
}

async function run({ session }: Tab, field: string, expression: string): Promise<unknown> {
  const answer = await within(LOAD_PATIENCE_MS, session.send('Runtime.evaluate', { expression, awaitPromise: true }));
  if (answer === TIMED_OUT) throw new LabFault(`The task's ${field} did not end within ${LOAD_PATIENCE_MS / 1000}s.`);
  const { result, exceptionDetails: thrown } = answer;
  if (thrown) throw new LabFault(`The task's ${field} threw ${describeThrow(thrown)}`);
  return result.value;
}
