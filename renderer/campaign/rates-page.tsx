import { ArrowLeftRight, Scale as ScaleIcon } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { driverOf } from '../../core/agent-name.ts';
import type { Campaign } from '../../core/campaign.ts';
import { compareCampaigns, concludeComparison, points, type RateComparison } from '../../core/comparison.ts';
import { failed, reasonOf } from '../../core/groups.ts';
import { joinCommand } from '../../core/join-command.ts';
import { describeP, describeTally } from '../../core/rates.ts';
import { useRevisionOf } from '../data/run-index.ts';
import { useField } from '../data/store.ts';
import { useLoad, type Loaded } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';
import { OutcomeBadge } from '../parts/badges.tsx';
import { useShortcuts } from '../parts/keys.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { describeRate, formatDate } from '../parts/wording.ts';
import { campaignLink, go } from '../route.ts';
import { ratesLink } from './compare-link.ts';
import { RateFigure, Scale } from './rate.tsx';
import { relativesOf } from './relatives.ts';
import './rates-page.css';

/** How many campaigns a menu offers. */
const MOST_CHOICES = 100;

/** Two campaigns' rates, and whether chance explains the difference. */
export function RatesPage({ a, b }: { a: string; b: string }): ReactNode {
  const [first, second] = [useCampaign(a), useCampaign(b)];
  const error = first.error ?? second.error;
  return (
    <Page trail={[{ label: `Campaign ${b}`, link: campaignLink(b) }, { label: 'Rates' }]}>
      {error && <Blank title="These campaigns cannot be compared">{error}</Blank>}
      {first.value && second.value && <Rates a={first.value} b={second.value} />}
    </Page>
  );
}

function useCampaign(id: string): Loaded<Campaign> {
  const { source, index } = useWorkspace();
  const load = useCallback(async () => (await source.campaign(id)).campaign, [source, id]);
  return useLoad(load, useRevisionOf(index, id));
}

function Rates({ a, b }: { a: Campaign; b: Campaign }): ReactNode {
  const swapped = ratesLink(b.id, a.id);
  useShortcuts([{ keys: { x: () => go(swapped) }, hint: ['X', 'swap A and B'] }]);
  const empty = [a, b].find(({ valid }) => valid === 0);
  const comparison = empty ? undefined : compareCampaigns(a, b);
  return (
    <>
      <div className="page-heading line">
        <ScaleIcon className="muted" />
        <h1>Two campaigns</h1>
        <a className="control push" href={swapped}>
          <ArrowLeftRight />
          Swap
        </a>
      </div>
      {comparison && !comparison.comparable && (
        <Notice tone="warn">
          <strong>Not comparable: a difference may not be due to the agent.</strong> {comparison.caveats.join(' ')}
        </Notice>
      )}
      {(a.running || b.running) && (
        <Notice tone="muted">Runs are still coming in, so these figures will change.</Notice>
      )}
      <div className="rates">
        <div className="rates-pair">
          <Side name="A" campaign={a} other={b} linkWith={(id) => ratesLink(id, b.id)} />
          <Side name="B" campaign={b} other={a} linkWith={(id) => ratesLink(a.id, id)} />
        </div>
        {empty && <Blank title={`Campaign ${empty.id} has no valid run, so it has no rate to compare`} />}
        {comparison && <Measure comparison={comparison} />}
        {comparison?.passed && <Measure comparison={comparison.passed} />}
        {comparison && (
          <div className="rates-pair">
            <Failures name="A" campaign={a} />
            <Failures name="B" campaign={b} />
          </div>
        )}
      </div>
    </>
  );
}

interface SideProps {
  name: string;
  campaign: Campaign;
  other: Campaign;
  /** The comparison with another campaign in this one's place. */
  linkWith: (id: string) => string;
}

function Side({ name, campaign, other, linkWith }: SideProps): ReactNode {
  const all = useField(useWorkspace().index, 'library')?.campaigns ?? [];
  const choices = relativesOf(other, all).filter(({ id }, at) => at < MOST_CHOICES && id !== campaign.id);
  const [run] = campaign.runs;
  const git = run?.agent?.git;
  return (
    <section aria-label={`Campaign ${name}`}>
      <div className="line">
        <strong>{name}</strong>
        <select
          className="control grow"
          aria-label={`Campaign ${name}`}
          value={campaign.id}
          onChange={(event) => go(linkWith(event.target.value))}
        >
          {[campaign, ...choices].map((each) => (
            <option key={each.id} value={each.id}>
              {[each.id, each.tasks[0], each.mode, describeRate(each), formatDate(each.createdAt)].join(' · ')}
            </option>
          ))}
        </select>
        <a href={campaignLink(campaign.id)}>Open</a>
      </div>
      {run && (
        <p className="mono muted">
          {run.agent ? joinCommand(run.agent.command) : driverOf(run)}
          {git && ` (at ${git.commit.slice(0, 7)}${git.dirty ? ', changed' : ''})`}
        </p>
      )}
    </section>
  );
}

function Measure({ comparison }: { comparison: RateComparison }): ReactNode {
  const { measure, a, b, difference, interval, p, clear } = comparison;
  const onScale = (share: number): number => (share + 1) / 2;
  return (
    <section className="rates-measure" aria-label={measure === 'passed' ? 'Pass rates' : 'Reproduction rates'}>
      <div className="rates-pair">
        {[a, b].map((tally, side) => (
          <div key={side}>
            <h2>
              {measure === 'passed' ? 'Pass rate' : 'Reproduction rate'} of {side ? 'B' : 'A'}
            </h2>
            <RateFigure tally={tally} verb={measure} />
          </div>
        ))}
      </div>
      <div className="rates-pair">
        <div>
          <h2>B less A</h2>
          <p className="rate">
            <strong>{points(difference)}</strong>
            <span>points</span>
            <span className="push muted">95% Newcombe interval {interval.map(points).join(' to ')}</span>
          </p>
          <Scale
            point={onScale(difference)}
            interval={[onScale(interval[0]), onScale(interval[1])]}
            ticks={[-1, -0.5, 0, 0.5, 1].map(points)}
          />
        </div>
        <div>
          <h2>Fisher's exact test, two-sided</h2>
          <p className="rate">
            <strong>{describeP(p)}</strong>
            <span className="tag" data-tone={clear ? 'accent' : 'warn'}>
              {clear ? 'clear' : 'unclear'}
            </span>
          </p>
          <p>{concludeComparison(comparison)}</p>
        </div>
      </div>
    </section>
  );
}

function Failures({ name, campaign }: { name: string; campaign: Campaign }): ReactNode {
  const groups = campaign.groups.filter(failed);
  return (
    <section aria-label={`Failures in ${name}`}>
      <h2>Failures in {name}</h2>
      {groups.length === 0 && <p className="muted">{describeTally({ count: 0, of: campaign.valid })}</p>}
      {groups.map((group) => (
        <p key={group.runs[0]} className="line">
          <strong>{group.runs.length}</strong>
          <OutcomeBadge outcome={group.outcome} />
          {campaign.tasks.length > 1 && <span className="clip">{group.task}</span>}
          <span className="clip">{reasonOf(group)}</span>
        </p>
      ))}
    </section>
  );
}
