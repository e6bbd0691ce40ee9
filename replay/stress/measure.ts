import { isValid, type Campaign } from '../../core/campaign.ts';
import { TELLS_NOTHING } from '../../core/check.ts';
import { ofType } from '../../core/events.ts';
import { formatFault, type Fault } from '../../core/faults.ts';
import { describeGroup, failed, groupRuns } from '../../core/groups.ts';
import type { Run } from '../../core/run.ts';
import type { Measurement } from '../../core/stress/report.ts';
import type { Catalog } from '../catalog.ts';
import { checkCampaign } from '../check-campaign.ts';

/** What a campaign shows of the fault that was added to its runs, as those runs have it. */
export function measureCampaign(catalog: Catalog, campaign: Campaign, fault?: Fault): Measurement {
  const showings = checkCampaign(catalog, campaign).runs;
  const valid = campaign.runs.filter(isValid);
  const isUntold = (run: Run): boolean => {
    const showing = showings[run.id] ?? 'left-out';
    // Under a fault, an agent that never reaches its screen has been broken by it.
    if (showing === 'no-start') return !fault;
    return showing in TELLS_NOTHING || (showing === 'other-failure' && repliesWereStale(run, fault));
  };
  const untold = valid.filter(isUntold);
  const failures = valid.filter((run) => failed(run) && !untold.includes(run));
  const same = failures.filter(({ id }) => showings[id] === 'same-failure');
  const [commonest] = groupRuns(same.length * 2 >= failures.length ? same : failures);
  const logged = valid.map(({ id }) =>
    fault
      ? ofType(catalog.lab.events(id), 'fault').filter((each) => formatFault(each.fault) === formatFault(fault))
      : [],
  );
  const cause = untold[0] && TELLS_NOTHING[showings[untold[0].id] ?? 'left-out'];
  return {
    campaign: campaign.id,
    failed: { count: failures.length, of: valid.length },
    reproduced: { count: same.length, of: valid.length },
    untold: untold.length,
    struck: logged.filter((events) => events.some(({ phase }) => phase === 'start')).length,
    failure: commonest ? { reason: describeGroup(commonest), run: commonest.runs[0] ?? '' } : null,
    problem:
      logged.flat().find(({ phase }) => phase === 'skipped')?.message ??
      campaign.runs.find(({ problem }) => problem)?.problem ??
      (cause ? `In run ${untold[0]?.id} ${cause.what}. ${cause.next}.` : null),
  };
}

/** The model was told something new before anything slipped, and a cassette answers as if it had not been. */
function repliesWereStale({ mode, outcome, divergences, findings }: Run, fault: Fault | undefined): boolean {
  const changedAt = divergences.find(({ what }) => what === 'prompt')?.step;
  if (mode !== 'cassette' || changedAt === undefined || outcome === 'crashed' || outcome === 'timeout') return false;
  // The reply of a fault's own step was asked for before the model could have seen the fault.
  return findings.every(({ step }) => step >= changedAt && step !== fault?.step);
}
