import type { Campaign } from '../../core/campaign.ts';
import { formatDuration } from '../../core/duration.ts';
import { usesHostDisplay } from '../../core/task.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { HOST_WARNING } from '../../recorder/surfaces/desktop/host/warning.ts';
import { describeRoutes } from '../../recorder/taps/model/routes.ts';
import { Catalog } from '../../replay/catalog.ts';
import { planLive, planReplay, type Plan } from '../../replay/plan.ts';
import { campaignSize, runCampaign } from '../../replay/run-campaign.ts';
import { loadTasks } from '../../tasks/load-task.ts';
import { endCampaign } from '../end-campaign.ts';
import { interruptSignal } from '../interrupt.ts';
import type { CampaignFlags } from '../options.ts';
import { showProgress } from '../print/campaign.ts';
import { counted, say } from '../print/terminal.ts';
import { planOptions } from './record.ts';

export async function run(tasks: string[], agent: string[], options: CampaignFlags): Promise<void> {
  const lab = new Lab(labFolder(options.dir));
  const plans: Plan[] = [];
  for (const task of loadTasks(tasks)) plans.push(await planLive(task, agent, planOptions(options)));
  endCampaign(await campaignAloud(lab, plans as [Plan, ...Plan[]], options), options);
}

export async function replay(written: string, agent: string[], options: CampaignFlags): Promise<void> {
  const lab = new Lab(labFolder(options.dir));
  const source = new Catalog(lab).findRun(written);
  const plan = await planReplay(lab, source, agent, {
    ...planOptions(options),
    mode: options.mode,
    fast: options.fast,
  });
  if (plan.mode === 'cassette' && source.modelCalls === 0)
    say(`Run ${source.id} has no model replies, so its cassette is empty.`);
  endCampaign(await campaignAloud(lab, [plan], options), options);
}

export function campaignAloud(lab: Lab, plans: [Plan, ...Plan[]], options: CampaignFlags): Promise<Campaign> {
  const onHost = plans.some(({ task }) => usesHostDisplay(task));
  const { runs, jobs } = campaignSize(plans, options);
  const [{ mode, routes, timeoutMs }] = plans;
  if (onHost) say(HOST_WARNING);
  if (mode === 'live') describeRoutes(routes).forEach(say);
  if (mode === 'cassette') say('Model replies come from the recording. No provider is called.');
  const limit = plans.every((plan) => plan.timeoutMs === timeoutMs)
    ? `, ${formatDuration(timeoutMs)} at most for each`
    : '';
  const total = runs * plans.length;
  say(`Starting ${counted(total, `${mode} run`)}, ${Math.min(jobs, total)} at a time${limit}…`);
  return runCampaign(lab, plans, { runs, jobs, signal: interruptSignal(), onProgress: showProgress });
}
