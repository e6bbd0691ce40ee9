import { stepsOf } from '../../core/steps.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import type { CommonOptions } from '../options.ts';
import { campaignLines } from '../print/campaign.ts';
import { detailLines, listLines, runLines } from '../print/run.ts';
import { printResult, say, suggestion } from '../print/terminal.ts';

export function list({ json, dir }: CommonOptions): void {
  const lab = new Lab(labFolder(dir));
  const { items, problems } = new Catalog(lab).runs();
  for (const problem of problems) say(`warning: ${problem}`);
  const empty = `${lab.folder} has no runs yet. Try: ${suggestion('demo', dir)}`;
  printResult(json, items, () => (items.length > 0 ? listLines(items) : [empty]));
}

export function show(written: string, { json, dir }: CommonOptions): void {
  const lab = new Lab(labFolder(dir));
  const catalog = new Catalog(lab);
  const campaign = lab.campaignIds().includes(written) && catalog.campaign(written);
  if (campaign) return printResult(json, campaign, () => campaignLines(campaign));
  const run = catalog.findRun(written);
  printResult(json, run, () => [...runLines(run), ...detailLines(run, stepsOf(lab.events(run.id)))]);
}
