import type { Run } from './run.ts';

/** How a run's world differed from the real one, as names and values for the CLI and the app. */
export function worldFacts({ network, liveFrom, pin }: Pick<Run, 'network' | 'liveFrom' | 'pin'>): [string, string][] {
  const pins = [pin?.clock && `clock from ${pin.clock}`, pin?.random !== undefined && `random seed ${pin.random}`];
  const facts: [string, string | false][] = [
    ['Fork', liveFrom !== undefined && describeFork(liveFrom)],
    ['Network', network === 'recorded' && 'recorded: no request was sent'],
    ['Pinned', pins.filter(Boolean).join(', ')],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

export function describeFork(liveFrom: number): string {
  return liveFrom === 1
    ? 'the real model from step 1'
    : `the cassette up to step ${liveFrom - 1}, the real model from step ${liveFrom}`;
}
