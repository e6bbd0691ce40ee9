import type { Campaign } from '../../core/campaign.ts';
import { compareCampaigns } from '../../core/comparison.ts';
import { InputError } from '../../core/errors.ts';
import type { Run } from '../../core/run.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import { Explainer } from '../../replay/explain/explain.ts';
import type { CommonOptions } from '../options.ts';
import { comparisonLines } from '../print/comparison.ts';
import { alignmentLines, explanationLines } from '../print/explanation.ts';
import { printResult } from '../print/terminal.ts';

export function explain(written: string, other: string | undefined, { json, dir }: CommonOptions): void {
  const catalog = new Catalog(new Lab(labFolder(dir)));
  const subject = find(catalog, written);
  if (other !== undefined) {
    const beside = find(catalog, other);
    if (isCampaign(subject) || isCampaign(beside))
      throw new InputError('Give one campaign, one run, or two runs. For two campaigns, use `faillab compare`.');
    return printAlignment(catalog, [subject, beside], json);
  }
  const explainer = explainerOf(catalog);
  const groups = isCampaign(subject) ? explainer.campaign(subject) : explainer.run(subject);
  printResult(json, groups, () => explanationLines(groups, subject, (id) => catalog.findRun(id), dir));
}

export function compare(first: string, second: string, { json, dir }: CommonOptions): void {
  const catalog = new Catalog(new Lab(labFolder(dir)));
  const [a, b] = [find(catalog, first), find(catalog, second)];
  if (!isCampaign(a) && !isCampaign(b)) return printAlignment(catalog, [a, b], json);
  if (!isCampaign(a) || !isCampaign(b)) {
    const [campaign, run] = isCampaign(a) ? [a, b] : [b, a];
    throw new InputError(
      `${campaign.id} is a campaign and ${run.id} is one run, which has no rate. Give two campaigns, or two runs.`,
    );
  }
  const comparison = compareCampaigns(a, b);
  printResult(json, comparison, () => comparisonLines(comparison, [a, b]));
}

function printAlignment(catalog: Catalog, runs: [Run, Run], json: boolean | undefined): void {
  const alignment = explainerOf(catalog).align(...runs);
  printResult(json, alignment, () => alignmentLines(alignment, runs));
}

function explainerOf(catalog: Catalog): Explainer {
  let runs: Run[] | undefined;
  return new Explainer(catalog.lab, () => (runs ??= catalog.runs().items));
}

function isCampaign(found: Run | Campaign): found is Campaign {
  return 'planned' in found;
}

/** By its id or the start of it. */
function find(catalog: Catalog, written: string): Run | Campaign {
  const starting = (ids: string[]): string[] => ids.filter((id) => written !== '' && id.startsWith(written));
  const campaigns = starting(catalog.lab.campaignIds());
  const [id, other] = [...campaigns, ...starting(catalog.lab.runIds())];
  if (written === 'last') return catalog.findRun(written);
  if (other) throw new InputError(`"${written}" starts more than one id (${id}, ${other}). Give more of it.`);
  if (!id) {
    const newest = catalog.campaigns().items.slice(0, 5);
    const known = newest.length > 0 ? `, and its newest campaigns are ${newest.map((each) => each.id).join(', ')}` : '';
    throw new InputError(
      `There is no run or campaign "${written}" in ${catalog.lab.folder}. \`faillab list\` shows its runs${known}.`,
    );
  }
  return (campaigns.length > 0 && catalog.campaign(id)) || catalog.findRun(id);
}
