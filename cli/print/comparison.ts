import { driverOf } from '../../core/agent-name.ts';
import type { Campaign } from '../../core/campaign.ts';
import { concludeComparison, describeDifference, type Comparison, type RateComparison } from '../../core/comparison.ts';
import { describeP } from '../../core/rates.ts';
import { campaignSubject, rate } from './campaign.ts';
import { section } from './run.ts';
import { colors, plain, table } from './terminal.ts';

export function comparisonLines(comparison: Comparison, campaigns: [Campaign, Campaign]): string[] {
  const { passed, caveats } = comparison;
  const about = campaigns.map((each, side) => [
    side ? 'B' : 'A',
    colors.bold(each.id),
    campaignSubject(each),
    agentOf(each),
  ]);
  return [
    ...table(about),
    ...section(
      colors.yellow('Not comparable: a difference may not be due to the agent'),
      caveats.map((caveat) => plain(caveat)),
    ),
    ...rateLines(comparison),
    ...(passed ? rateLines(passed) : []),
  ];
}

function rateLines(comparison: RateComparison): string[] {
  const { measure, a, b, p } = comparison;
  return section(measure === 'passed' ? 'Passed' : 'Reproduced', [
    ...table([
      ['A', rate(a.count, a.of)],
      ['B', rate(b.count, b.of)],
      ['B - A', describeDifference(comparison)],
      ['Fisher', `${describeP(p)}, exact and two-sided`],
    ]),
    concludeComparison(comparison),
  ]);
}

function agentOf({ runs: [run] }: Campaign): string {
  const git = run?.agent?.git;
  const commit = git ? ` at ${git.commit.slice(0, 7)}${git.dirty ? ', changed' : ''}` : '';
  return run ? colors.dim(plain(`${driverOf(run)}${commit}`, 80)) : '';
}
