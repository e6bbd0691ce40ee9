import { InvalidArgumentError, Option } from 'commander';
import { BUDGET_HINT, DEFAULT_BUDGET, describeBudget, parseBudget, type Budget } from '../../core/minimize/budget.ts';
import type { MinimizeFlags, TriageFlags } from '../commands/cause.ts';
import { campaignOptions, runOptions } from '../options.ts';
import { networkOption } from '../world-options.ts';
import { RUN, type AddCommand } from './declaration.ts';

export function declareCause(command: AddCommand, agent: string[]): void {
  command('triage', 'replay a failure in each mode, and say whether it lies in the app, the tool layer or the model', [
    new Option('--live', 'ask the real model too, which costs money'),
    ...shared({ runs: 'how many runs of each mode (default: 20)' }, ['upstream']),
  ])
    .usage('[options] <run> [-- <agent...>]')
    .argument('<run>', RUN)
    .action(async (run: string, options: TriageFlags) =>
      (await import('../commands/cause.ts')).triage(run, agent, options),
    );

  command('minimize', 'shrink a failure to the actions and faults that it needs, and store that as a run', [
    new Option('--budget <limit>', `${BUDGET_HINT} (default: ${describeBudget(DEFAULT_BUDGET)})`).argParser(budget),
    new Option(
      '--keep <actions>',
      "the actions that must stay and hit the same target, such as 7 or 3,7 (default: the finding's)",
    ).argParser(numbers),
    ...shared({ runs: 'the most trials that a rate is measured with (default: 20)' }),
  ])
    .alias('minimise')
    .argument('<run>', RUN)
    .action(async (run: string, options: MinimizeFlags) =>
      (await import('../commands/cause.ts')).minimize(run, agent, options),
    );
}

/** Those of a replay's options that leave it the same failure. */
function shared({ runs }: { runs: string }, more: string[] = []): Option[] {
  const names = ['runs', 'jobs', 'yes', 'timeout', ...more];
  const options = [...campaignOptions(), ...runOptions()].filter((option) => names.includes(option.name()));
  for (const option of options) if (option.name() === 'runs') option.description = runs;
  return [...options, networkOption(), new Option('--trust', 'allow a recording from elsewhere to run its commands')];
}

export function budget(written: string): Budget {
  const parsed = parseBudget(written);
  if (!parsed) throw new InvalidArgumentError(`Give ${BUDGET_HINT}.`);
  return parsed;
}

function numbers(written: string, earlier: number[] = []): number[] {
  const parts = written.split(',').map((part) => part.trim());
  if (parts.every((part) => /^0*[1-9]\d*$/.test(part))) return [...earlier, ...parts.map(Number)];
  throw new InvalidArgumentError("Give actions' numbers, counted from 1, such as 7 or 3,7.");
}
