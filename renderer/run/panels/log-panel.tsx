import { useMemo, type ReactNode } from 'react';
import { byTime, ofType, type RunEvent } from '../../../core/events.ts';
import { LongText } from '../../parts/long-text.tsx';
import { Blank } from '../../parts/notice.tsx';
import { countOf, formatClock } from '../../parts/wording.ts';
import type { PanelProps } from '../run-props.ts';
import { VirtualList } from '../virtual-list.tsx';
import { EvidenceTag } from './evidence-tag.tsx';

interface Line {
  id: number;
  t: number;
  kind: string;
  tone?: 'bad' | 'warn';
  text: string;
}

const LINE_PX = 23;
// oxlint-disable-next-line no-control-regex -- a terminal's colour and cursor codes start with the escape character
const TERMINAL_CODES = /\x1b\[[0-?]*[ -/]*[@-~]/g;

export function consoleLines(events: readonly RunEvent[]): Line[] {
  return byTime(events.filter(({ type }) => type === 'console' || type === 'request.failed')).flatMap(
    (event): Line[] => {
      const { id, t } = event;
      if (event.type === 'console') {
        const tone = event.level === 'error' ? 'bad' : event.level === 'warning' ? 'warn' : undefined;
        return [{ id, t, kind: event.level, tone, text: event.text }];
      }
      if (event.type !== 'request.failed') return [];
      return [
        {
          id,
          t,
          kind: 'request',
          tone: 'bad',
          text: `${event.method} ${event.url}: ${event.status ?? event.error ?? 'failed'}`,
        },
      ];
    },
  );
}

export function outputLines(events: readonly RunEvent[]): Line[] {
  return ofType(events, 'agent.output').map(({ id, t, stream, text }) => {
    return { id, t, kind: stream, text: text.replace(TERMINAL_CODES, '').replace(/\r?\n$/, '') };
  });
}

interface Props extends PanelProps {
  linesOf: (events: readonly RunEvent[]) => Line[];
  what: string;
}

export function LogPanel({ run, events, playhead, step, linesOf, what }: Props): ReactNode {
  const lines = useMemo(() => linesOf(step?.events ?? events), [linesOf, step, events]);
  const evidence = new Set(run.findings.flatMap((finding) => finding.evidence));
  if (lines.length === 0) {
    const elsewhere = step ? linesOf(events).length : 0;
    return (
      <Blank title={`No ${what} in this ${elsewhere > 0 ? 'step' : 'run'}`}>
        {elsewhere > 0 && `Other steps have ${countOf(elsewhere, 'line')}.`}
      </Blank>
    );
  }
  return (
    <VirtualList
      className="log"
      role="list"
      aria-label={what}
      data-scrolls
      count={lines.length}
      heightOf={() => LINE_PX}
      measured
    >
      {(index, place) => {
        const { id, t, kind, tone, text } = lines[index] as Line;
        return (
          <div key={index} {...place} role="listitem" data-tone={tone}>
            <button className="muted" title="Go to this moment" onClick={() => playhead.seek(t)}>
              {formatClock(t - playhead.start)}
            </button>
            <span className={tone ? 'toned' : 'muted'}>{kind}</span>
            <div>
              {evidence.has(id) && <EvidenceTag />}
              <LongText text={text} />
            </div>
          </div>
        );
      }}
    </VirtualList>
  );
}
