import type { ReactNode } from 'react';
import type { Campaign } from '../../core/campaign.ts';
import { rateText } from '../../core/rates.ts';
import { percent, wilson, type Tally } from '../../core/statistics.ts';
import { countOf, rateOf } from '../parts/wording.ts';
import './rate.css';

export function Rate({ campaign }: { campaign: Campaign }): ReactNode {
  const { valid, runs, running } = campaign;
  const { count, verb } = rateOf(campaign);
  const leftOut = runs.length - valid;
  return (
    <>
      <h2>{campaign.source === null ? 'Pass rate' : 'Reproduction rate'}</h2>
      {valid === 0 ? (
        <p>{running ? 'No valid run has ended yet.' : 'There is no rate, since no run was valid.'}</p>
      ) : (
        <RateFigure tally={{ count, of: valid }} verb={verb} />
      )}
      {leftOut > 0 && <p>Left out of the rate: {countOf(leftOut, 'invalid or interrupted run')}.</p>}
    </>
  );
}

export function RateFigure({ tally, verb }: { tally: Tally; verb: string }): ReactNode {
  const { count, of } = tally;
  const interval = wilson(count, of);
  return (
    <>
      <p className="rate">
        <strong>{rateText(tally)}</strong>
        <span>
          {count} of {of} {verb}
        </span>
        <span className="push muted">95% Wilson interval {interval.map(percent).join(' to ')}</span>
      </p>
      <Scale point={count / of} interval={interval} ticks={[0, 0.25, 0.5, 0.75, 1].map(percent)} />
    </>
  );
}

interface ScaleProps {
  /** From 0 to 1, like the interval. */
  point: number;
  interval: [number, number];
  /** Spread evenly from end to end. */
  ticks?: string[];
}

export function Scale({ point, interval: [low, high], ticks = [] }: ScaleProps): ReactNode {
  const place = (share: number): string => `${share * 100}%`;
  return (
    <div className="rate-scale" aria-hidden>
      <span className="rate-interval" style={{ left: place(low), width: place(high - low) }} />
      <span className="rate-point" style={{ left: place(point) }} />
      {ticks.map((tick) => (
        <span key={tick} className="rate-tick">
          {tick}
        </span>
      ))}
    </div>
  );
}
