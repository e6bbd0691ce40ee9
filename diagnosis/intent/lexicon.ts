import type { Step } from '../../core/steps.ts';
import { intentsOf } from './intents.ts';
import type { Verb } from './verbs.ts';

/** What a name that says nothing was seen to do elsewhere in a run, so that a call which did nothing is understood too. */
export function lexiconOf(steps: readonly Step[]): (name: string) => Verb | undefined {
  let learnt: Map<string, Verb> | undefined;
  return (name) => {
    learnt ??= new Map(
      steps
        .filter(({ actions }) => actions.length > 0)
        .flatMap((step) => intentsOf(step))
        .flatMap(({ name, verb }): [string, Verb][] => (verb === 'unknown' ? [] : [[name, verb]])),
    );
    return learnt.get(name);
  };
}
