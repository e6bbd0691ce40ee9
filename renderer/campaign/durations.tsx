import { AxisBottom, AxisLeft } from '@visx/axis';
import { useParentSize } from '@visx/responsive';
import { scaleLinear, scaleLog } from '@visx/scale';
import { Line } from '@visx/shape';
import { memo, type ReactNode } from 'react';
import { formatDuration } from '../../core/duration.ts';
import { AXIS } from '../overview/axis.ts';
import { OUTCOMES } from '../parts/badges.tsx';
import { countOf } from '../parts/wording.ts';
import { runLink } from '../route.ts';
import type { Numbered } from './result-grid.tsx';

const HEIGHT = 150;
const MARGIN = { top: 16, right: 8, bottom: 22, left: 46 };
const ICON_PX = 14;
/** Runs that all take less than this share of their timeout would lie flat on an even scale. */
const FLAT_BELOW = 0.2;
const TICKS_MS = [10, 100, 1000, 10_000, 60_000, 600_000, 3_600_000];

/** Each run's own time, under the line of its timeout. */
export const Durations = memo(function Durations({
  results,
  planned,
}: {
  results: Numbered[];
  planned: number;
}): ReactNode {
  const { parentRef, width } = useParentSize({ debounceTime: 50 });
  const times = results.map(({ run }) => run.durationMs).sort((a, b) => a - b);
  const timeouts = [...new Set(results.map(({ run }) => run.timeoutMs))];
  const [shortest = 0, longest = 0] = [times[0], times.at(-1)];
  const median = ((times[(times.length - 1) >> 1] ?? 0) + (times[times.length >> 1] ?? 0)) / 2;
  const top = Math.max(longest, ...timeouts);
  const flat = longest < top * FLAT_BELOW;
  const bottom = flat ? (TICKS_MS.findLast((tick) => tick < shortest) ?? 10) : 0;
  const range = [HEIGHT - MARGIN.bottom, MARGIN.top];
  const y = (flat ? scaleLog<number> : scaleLinear<number>)({ domain: [bottom, top], range, clamp: true });
  const x = scaleLinear<number>({ domain: [0.5, planned + 0.5], range: [MARGIN.left, width - MARGIN.right] });
  const stopped = results.filter(({ run }) => run.exit?.stoppedBy === 'timeout').length;
  return (
    <section aria-label="Durations">
      <h2>Time against the timeout</h2>
      <p>
        Median {formatDuration(median)}, longest {formatDuration(longest)}.{' '}
        {stopped > 0 ? `${countOf(stopped, 'run')} reached` : 'No run reached'} the timeout
        {timeouts.length === 1 && ` of ${formatDuration(timeouts[0] ?? 0)}`}.
        {flat && <span className="muted"> The scale is logarithmic.</span>}
      </p>
      <div ref={parentRef} style={{ height: HEIGHT }}>
        {width > 0 && (
          <svg className="chart" width={width} height={HEIGHT} role="group" aria-label="Each run's time">
            <g aria-hidden>
              <AxisLeft
                {...AXIS}
                scale={y}
                left={MARGIN.left}
                tickValues={
                  flat ? TICKS_MS.filter((tick) => tick >= bottom && tick <= top) : [0, top / 3, (top * 2) / 3, top]
                }
                tickFormat={(ms) => formatDuration(Number(ms))}
              />
              <AxisBottom
                {...AXIS}
                scale={x}
                top={HEIGHT - MARGIN.bottom}
                tickValues={x.ticks(Math.floor(width / 32)).filter(Number.isInteger)}
                tickFormat={String}
              />
              <path
                className="chart-limit"
                d={results
                  .map(({ number, run }) => `M${x(number - 0.5)} ${y(run.timeoutMs)}H${x(number + 0.5)}`)
                  .join('')}
              />
              <text x={width - MARGIN.right} y={y(Math.max(...timeouts)) - 6} textAnchor="end">
                timeout
              </text>
            </g>
            {results.map(({ id, number, run: { outcome, durationMs } }) => {
              const { Icon, tone, name } = OUTCOMES[outcome];
              const point = { x: x(number), y: y(durationMs) };
              return (
                <a key={id} href={runLink(id)} className="toned" data-tone={tone}>
                  <title>{`${name} after ${formatDuration(durationMs)}: run ${number}`}</title>
                  <Line
                    from={{ x: point.x, y: HEIGHT - MARGIN.bottom }}
                    to={point}
                    stroke="currentColor"
                    strokeOpacity={0.4}
                  />
                  <circle cx={point.x} cy={point.y} r={ICON_PX / 2} fill="var(--surface)" />
                  <Icon x={point.x - ICON_PX / 2} y={point.y - ICON_PX / 2} size={ICON_PX} />
                </a>
              );
            })}
          </svg>
        )}
      </div>
    </section>
  );
});
