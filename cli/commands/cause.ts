import { InputError } from '../../core/errors.ts';
import { DEFAULT_BUDGET, describeBudget, type Budget } from '../../core/minimize/budget.ts';
import { usesHostDisplay } from '../../core/task.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { HOST_WARNING } from '../../recorder/surfaces/desktop/host/warning.ts';
import { describeRoutes } from '../../recorder/taps/model/routes.ts';
import { Catalog } from '../../replay/catalog.ts';
import { minimize as shrink, planMinimize } from '../../replay/minimize/minimize.ts';
import type { Plan } from '../../replay/plan.ts';
import { campaignSize } from '../../replay/run-campaign.ts';
import { planTriage, triage as locate } from '../../replay/triage.ts';
import { EXIT } from '../exit-codes.ts';
import { interruptSignal } from '../interrupt.ts';
import type { CampaignFlags } from '../options.ts';
import { followInvestigation, minimizationLines, triageLines } from '../print/cause.ts';
import { counted, printResult, say } from '../print/terminal.ts';
import { warnIfLive } from '../warn-live.ts';
import { planOptions } from './record.ts';

export interface TriageFlags extends CampaignFlags {
  live?: boolean;
}

export interface MinimizeFlags extends CampaignFlags {
  budget?: Budget;
  keep?: number[];
}

export async function triage(written: string, agent: string[], flags: TriageFlags): Promise<void> {
  const lab = new Lab(labFolder(flags.dir));
  if (flags.upstream !== undefined && !flags.live)
    throw new InputError('Only a live replay calls a model. Add --live, or leave out --upstream.');
  const source = new Catalog(lab).findRun(written);
  const planned = await planTriage(lab, source, agent, { ...planOptions(flags), live: flags.live });
  const { plans } = planned;
  const { runs, jobs } = campaignSize(plans, flags);
  await warn(plans, runs * plans.length, flags);
  const modes = new Intl.ListFormat('en-GB').format(plans.map(({ mode }) => mode));
  say(
    `Triaging run ${source.id} in ${modes} mode: ${counted(runs, 'run')} of each, ${Math.min(jobs, runs)} at a time…`,
  );
  const report = await locate(lab, planned, {
    runs,
    jobs,
    signal: interruptSignal(),
    onProgress: followInvestigation(),
  });
  say('');
  printResult(flags.json, report, () => triageLines(report, flags.dir));
  if (report.interrupted) process.exitCode = EXIT.interrupted;
  else if (report.modes.every(({ valid }) => valid === 0)) process.exitCode = EXIT.nothingRan;
}

export async function minimize(written: string, agent: string[], flags: MinimizeFlags): Promise<void> {
  if (agent.length > 0)
    throw new InputError('Minimising replays the inputs, and runs no agent. Leave out the command.');
  const lab = new Lab(labFolder(flags.dir));
  const source = new Catalog(lab).findRun(written);
  const planned = await planMinimize(lab, source, { ...planOptions(flags), keep: flags.keep });
  const { budget = DEFAULT_BUDGET, runs, jobs } = flags;
  await warn([planned.plan], undefined, flags);
  say(
    `Minimising the ${counted(source.actions.length, 'action')} of run ${source.id}, within ${describeBudget(budget)}…`,
  );
  const options = { budget, runs, jobs, signal: interruptSignal(), onProgress: followInvestigation() };
  const report = await shrink(lab, planned, options);
  say('');
  printResult(flags.json, report, () => minimizationLines(report, flags.dir));
  if (report.ended === 'interrupted') process.exitCode = EXIT.interrupted;
  else if (report.ended === 'invalid' && report.id === null) process.exitCode = EXIT.nothingRan;
}

async function warn(plans: Plan[], runs: number | undefined, flags: CampaignFlags): Promise<void> {
  if (plans.some(({ task }) => usesHostDisplay(task))) say(HOST_WARNING);
  for (const { mode, routes } of plans) if (mode === 'live') describeRoutes(routes).forEach(say);
  await warnIfLive(plans, runs, flags);
}
