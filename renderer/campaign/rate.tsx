import type { ReactNode } from 'react';
import type { Campaign } from '../../core/campaign.ts';
import { percent } from '../../core/statistics.ts';
import { countOf, describeRate, rateOf } from '../parts/wording.ts';

export function Rate({ campaign }: { campaign: Campaign }): ReactNode {
  const { valid, interval, runs, running } = campaign;
  const [low, high] = interval;
  const { count } = rateOf(campaign);
  const leftOut = runs.length - valid;
  const place = (rate: number): string => `${rate * 100}%`;
  return (
    <>
      <h2>{campaign.source === null ? 'Pass rate' : 'Reproduction rate'}</h2>
      {valid === 0 ? (
        <p>{running ? 'No valid run has ended yet.' : 'There is no rate, since no run was valid.'}</p>
      ) : (
        <>
          <p className="rate">
            <strong>{percent(count / valid)}</strong>
            <span>{describeRate(campaign)}</span>
            <span className="push muted">
              95% Wilson interval {percent(low)} to {percent(high)}
            </span>
          </p>
          <div className="rate-scale" aria-hidden>
            <span className="rate-interval" style={{ left: place(low), width: place(high - low) }} />
            <span className="rate-point" style={{ left: place(count / valid) }} />
            {[0, 0.25, 0.5, 0.75, 1].map((tick) => (
              <span key={tick} className="rate-tick">
                {percent(tick)}
              </span>
            ))}
          </div>
        </>
      )}
      {leftOut > 0 && <p>Left out of the rate: {countOf(leftOut, 'invalid or interrupted run')}.</p>}
    </>
  );
}
