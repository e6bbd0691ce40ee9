import { AxisBottom } from '@visx/axis';
import { useParentSize } from '@visx/responsive';
import { scaleLinear } from '@visx/scale';
import { Bar } from '@visx/shape';
import { useState, type ReactNode } from 'react';
import { rateText } from '../../core/rates.ts';
import type { Share } from '../../core/report.ts';
import { percent } from '../../core/statistics.ts';
import { AXIS } from './axis.ts';

export interface BarRow {
  name: string;
  /** In a second line. */
  note?: string;
  share: Share;
  /** How many of the share's runs were silent. */
  silent?: number;
  tone: string;
  link: string;
}

const BAR = { height: 18, thickness: 12, margin: 12 };
const SHOWN_ROWS = 12;
/** With more, it takes the place of two charts. */
const TALL_ROWS = 8;

export function describeShare(share: Share): string {
  const { count, of, rate, interval } = share;
  const counts = `${count.toLocaleString('en')} of ${of.toLocaleString('en')}`;
  return rate === null ? counts : `${counts}, ${rateText(share)} (95% interval ${interval.map(percent).join(' to ')})`;
}

/** A bar for each share, with its interval. Each row is a link to its runs. */
export function BarChart({ title, of, rows }: { title: string; of: string; rows: BarRow[] }): ReactNode {
  const { parentRef, width } = useParentSize({ debounceTime: 50 });
  const [all, setAll] = useState(false);
  const reach = Math.max(0.1, ...rows.map(({ share }) => share.interval[1]));
  const x = scaleLinear<number>({ domain: [0, reach], range: [0, Math.max(0, width - BAR.margin)], nice: 4 });
  const middle = BAR.height / 2;
  return (
    <section aria-label={title} data-tall={rows.length > TALL_ROWS || undefined}>
      <h2>
        {title} <span>{of}</span>
      </h2>
      <ul>
        {(all ? rows : rows.slice(0, SHOWN_ROWS)).map(({ name, note, share, silent = 0, tone, link }) => {
          const { count, rate, interval } = share;
          const [low, high] = interval.map((end) => x(end)) as [number, number];
          const bar = { y: middle - BAR.thickness / 2, height: BAR.thickness };
          const words = [`${name}: ${describeShare(share)}`, silent > 0 && `${silent} silent`, note]
            .filter(Boolean)
            .join('; ');
          return (
            <li key={link}>
              <a className="bar-row" href={link} data-tone={tone} data-point aria-label={words} title={words}>
                <span className="clip">
                  {name}
                  {note && <span className="clip muted">{note}</span>}
                </span>
                <svg className="chart" height={BAR.height} aria-hidden>
                  <Bar {...bar} className="bar" width={x(rate ?? 0)} />
                  {silent > 0 && <Bar {...bar} fill="url(#silent)" width={x(silent / share.of)} />}
                  {rate !== null && <path className="bar-interval" d={`M${low} ${middle - 3}v6m0 -3H${high}m0 -3v6`} />}
                </svg>
                <span>{rateText(share)}</span>
                <span className="muted">{`${count.toLocaleString('en')}/${share.of.toLocaleString('en')}`}</span>
              </a>
            </li>
          );
        })}
      </ul>
      <div className="bar-row">
        <span>
          {rows.length > SHOWN_ROWS && (
            <button className="link" onClick={() => setAll(!all)}>
              {all ? 'Show fewer' : `Show all ${rows.length}`}
            </button>
          )}
        </span>
        <div ref={parentRef}>
          <svg className="chart" height={20} aria-hidden>
            <AxisBottom {...AXIS} scale={x} numTicks={4} tickFormat={(rate) => percent(Number(rate))} />
          </svg>
        </div>
      </div>
    </section>
  );
}

/** What the marks mean. It also holds the hatching that every chart's silent part is filled with. */
export function BarLegend(): ReactNode {
  return (
    <span className="line muted" data-tone="muted">
      <svg width={24} height={12} aria-hidden>
        <pattern id="silent" width={4} height={4} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <path d="M1 0v4" stroke="var(--text)" strokeOpacity={0.55} strokeWidth={1.5} />
        </pattern>
        <Bar className="bar" width={24} height={12} />
        <Bar fill="url(#silent)" width={24} height={12} />
      </svg>
      silent
      <svg width={24} height={12} aria-hidden>
        <path className="bar-interval" d="M1 3v6m0-3h22m0-3v6" />
      </svg>
      95% Wilson interval
    </span>
  );
}
