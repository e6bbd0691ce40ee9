import type { CampaignSummary } from '../../server/api.ts';

type Kin = Pick<CampaignSummary, 'id' | 'source' | 'tasks' | 'mode'>;

/** The other campaigns that have a rate, the most alike first. Those equally alike keep their order. */
export function relativesOf(campaign: Kin, all: readonly CampaignSummary[]): CampaignSummary[] {
  const likeness = (other: Kin): number =>
    4 * Number(sharesTask(campaign, other)) +
    2 * Number(other.source === campaign.source) +
    Number(other.mode === campaign.mode);
  return all.filter(({ id, valid }) => id !== campaign.id && valid > 0).sort((a, b) => likeness(b) - likeness(a));
}

export function sharesTask(a: Kin, b: Kin): boolean {
  return a.tasks.some((task) => b.tasks.includes(task));
}
