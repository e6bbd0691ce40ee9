import { InputError } from '../../core/errors.ts';
import { FAULT_KINDS } from '../../core/faults/catalogue.ts';
import { BUDGET_HINT, parseBudget } from '../../core/minimize/budget.ts';
import type { Mode, Run } from '../../core/run.ts';
import type { Catalog } from '../../replay/catalog.ts';
import type { InvestigationOptions } from '../../replay/investigate.ts';
import { liveWarning } from '../../replay/live-warning.ts';
import { minimize, planMinimize } from '../../replay/minimize/minimize.ts';
import { planReplay } from '../../replay/plan.ts';
import { planStress } from '../../replay/stress/plan-stress.ts';
import { stress, stressSize } from '../../replay/stress/stress.ts';
import { planTriage, triage } from '../../replay/triage.ts';
import type { HostConsent } from '../work/api.ts';
import { Fields, refuse } from '../work/fields.ts';
import type { RunningJob } from '../work/job.ts';
import type { Prepared } from '../work/jobs.ts';
import { readReplaySetup } from '../work/replay-setup.ts';
import type { InvestigationPreview, InvestigationSetup } from './api.ts';

/** As `readReplaySetup`, which reads all that an investigation shares with a replay: its agent, its trust, its size. */
export function readInvestigationSetup(
  catalog: Catalog,
  setup: InvestigationSetup & HostConsent,
): { preview: InvestigationPreview; prepare(): Promise<Prepared> } {
  const { kind, skip = [] } = setup;
  const source = catalog.findRun(setup.run);
  const ownAgent = `${setup.command}${setup.folder}`.trim() !== '';
  const replay = readReplaySetup(catalog, { ...setup, mode: modeOf(setup, source, ownAgent) });
  const { mode, world } = replay.preview;
  const available = (world?.faultKinds ?? []).filter(
    (each) => source.modelCalls > 0 || FAULT_KINDS[each].acts !== 'model',
  );

  const fields = new Fields<InvestigationSetup>({ seed: '', ...setup });
  const typed = (name: 'budget' | 'keep', ...kinds: (typeof kind)[]): string =>
    kinds.includes(kind) ? (setup[name] ?? '').trim() : '';
  const runs = fields.wholeNumber('count', 1, 10_000);
  const seed = kind === 'check' ? fields.wholeNumber('seed', 0, 2 ** 32) : undefined;
  const limit = typed('budget', 'stress', 'minimize');
  const budget = fields.read('budget', () =>
    limit ? (parseBudget(limit) ?? refuse(`Give ${BUDGET_HINT}.`)) : undefined,
  );
  const keep = fields.read('keep', () => actionNumbers(typed('keep', 'minimize'), source));
  const addsFaults = (world?.added.length ?? 0) > 0;
  const kinds = skip.length > 0 || addsFaults ? available.filter((each) => !skip.includes(each)) : undefined;
  if (kind === 'stress' && kinds?.length === 0 && !addsFaults) fields.problems.skip = 'Choose a fault to try.';

  let investigate: Prepared['investigate'];
  const planners: Record<typeof kind, typeof planReplay> = {
    check: (lab, run, command, options) => planReplay(lab, run, command, { ...options, seed }),
    async triage(lab, run, command, options) {
      const planned = await planTriage(lab, run, ownAgent ? command : [], { ...options, live: mode === 'live' });
      investigate = (job) => triage(lab, planned, { ...following(job), runs });
      return planned.plans.at(-1) ?? refuse('No mode can be run.');
    },
    async stress(lab, run, command, options) {
      const planned = await planStress(lab, run, { ...options, command: ownAgent ? command : [], kinds });
      const size = stressSize(planned, { runs, budget });
      investigate = (job) => stress(lab, planned, { ...following(job), ...size });
      return planned.plan;
    },
    async minimize(lab, run, _, options) {
      const planned = await planMinimize(lab, run, { ...options, keep });
      investigate = (job) => minimize(lab, planned, { ...following(job), runs, budget });
      return planned.plan;
    },
  };

  const problems = { ...replay.preview.problems, ...fields.problems };
  const quiet = kind === 'triage' && mode !== 'live' ? { traffic: ['No provider is called.'] } : {};
  const warned = replay.preview.liveWarning && kind !== 'check' ? { liveWarning: warningFor(catalog, source) } : {};
  return {
    preview: { ...replay.preview, ...quiet, ...warned, problems, kinds: available },
    async prepare() {
      if (Object.keys(fields.problems).length > 0) fields.refuse();
      return { ...(await replay.prepare(planners[kind])), investigate };
    },
  };
}

/** The mode whose needs the form must meet. A triage passes over a recorded agent that is no longer there. */
function modeOf({ kind, mode }: InvestigationSetup, source: Run, ownAgent: boolean): Mode {
  if (kind === 'minimize') return 'actions';
  if (kind === 'triage') return mode === 'live' ? mode : ownAgent ? 'cassette' : 'actions';
  return mode ?? (kind === 'check' || source.agent ? 'cassette' : 'actions');
}

/** Unlike a replay, it does not know beforehand how many runs it will make. */
function warningFor({ lab }: Catalog, { id }: Run): string | undefined {
  const manifest = lab.manifest(id);
  const source = manifest && { manifest, recording: { events: lab.events(id) } };
  return manifest && liveWarning({ task: manifest.task, source }, undefined, 'the recorded network');
}

function actionNumbers(typed: string, { actions }: Run): number[] {
  const words = typed.split(/[\s,]+/).filter(Boolean);
  if (words.every((word) => /^\d+$/.test(word) && Number(word) >= 1 && Number(word) <= actions.length))
    return words.map(Number);
  throw new InputError(`Give the numbers of actions, from 1 to ${actions.length}, with commas between them.`);
}

function following(job: RunningJob): InvestigationOptions {
  return {
    id: job.id,
    signal: job.signal,
    watch: (id) => job.runBegins(id),
    onProgress: (investigation, ended) => job.investigated(investigation, ended),
  };
}
