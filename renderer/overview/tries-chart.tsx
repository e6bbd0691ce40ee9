import { AxisBottom, AxisLeft } from '@visx/axis';
import { scaleLinear, scalePoint } from '@visx/scale';
import { LinePath } from '@visx/shape';
import type { ReactNode } from 'react';
import { chanceText } from '../../core/rates.ts';
import type { MeanRow } from '../../core/report.ts';
import { percent } from '../../core/statistics.ts';
import { countOf } from '../parts/wording.ts';
import { AXIS } from './axis.ts';

const SIZE = { width: 280, height: 130 };
const MARGIN = { top: 8, right: 8, bottom: 22, left: 40 };
const LINES = [
  { field: 'passAt', name: 'pass@', dashes: undefined, fill: 'var(--accent)' },
  { field: 'passAll', name: 'pass^', dashes: '4 3', fill: 'var(--surface)' },
] as const;

/** One agent's pass@k and pass^k, as a link to the runs that they come from. */
export function TriesChart({ agent, means, link }: { agent: string; means: MeanRow[]; link: string }): ReactNode {
  const x = scalePoint<number>({
    domain: means.map(({ k }) => k),
    range: [MARGIN.left, SIZE.width - MARGIN.right],
    padding: 0.4,
  });
  const y = scaleLinear<number>({ domain: [0, 1], range: [SIZE.height - MARGIN.bottom, MARGIN.top] });
  const describe = (row: MeanRow): string =>
    `${LINES.map(({ field, name }) => `${name}${row.k} ${chanceText(row, field)}`).join(', ')} over ${countOf(row.tasks, 'task')}`;
  const words = `${agent}: ${means.map(describe).join('; ')}`;
  return (
    <a className="tries" href={link} data-point aria-label={words} title={means.map(describe).join('\n')}>
      <p className="clip">{agent}</p>
      <svg className="chart" {...SIZE} aria-hidden>
        <AxisLeft
          {...AXIS}
          scale={y}
          left={MARGIN.left}
          tickValues={[0, 0.5, 1]}
          tickFormat={(rate) => percent(Number(rate))}
        />
        <AxisBottom {...AXIS} scale={x} top={SIZE.height - MARGIN.bottom} tickFormat={(k) => `k=${k}`} />
        {LINES.map(({ field, dashes, fill }) => (
          <g key={field} stroke="var(--accent)" strokeWidth={1.5}>
            <LinePath data={means} x={({ k }) => x(k) ?? 0} y={(row) => y(row[field])} strokeDasharray={dashes} />
            {means.map((row) => (
              <circle key={row.k} cx={x(row.k)} cy={y(row[field])} r={3} fill={fill} />
            ))}
          </g>
        ))}
      </svg>
    </a>
  );
}
