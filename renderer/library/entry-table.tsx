import { useVirtualizer } from '@tanstack/react-virtual';
import { CircleDot, Layers } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { formatDuration } from '../../core/duration.ts';
import { LabelBadge, OutcomeBadge } from '../parts/badges.tsx';
import { countOf, describeRate, formatDate } from '../parts/wording.ts';
import { go } from '../route.ts';
import { labelsOf, type Entry } from './entries.ts';
import './entry-table.css';

const ROW_PX = 32;
const COLUMNS = ['Outcome', 'Task', 'Label', 'Instruction', 'Kind', 'Size', 'Started', 'Id'] as const;

interface Props {
  entries: Entry[];
  cursor: number;
  onOpen: (id: string) => void;
}

export function EntryTable({ entries, cursor, onOpen }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing that it returns is handed to a memoised child
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    // The heading takes the place of one row.
    paddingStart: ROW_PX,
    scrollPaddingStart: ROW_PX,
    overscan: 10,
  });
  useEffect(() => rows.scrollToIndex(cursor), [rows, cursor]);

  return (
    <div className="entries" ref={scroller}>
      <div role="table" aria-label="Runs" aria-rowcount={entries.length + 1} style={{ height: rows.getTotalSize() }}>
        <div role="row" className="entry entries-heading">
          {COLUMNS.map((name) => (
            <span key={name} role="columnheader">
              {name}
            </span>
          ))}
        </div>
        {rows.getVirtualItems().map(({ index, start }) => {
          const entry = entries[index] as Entry;
          const cells = cellsOf(entry);
          const open = (): void => {
            onOpen(entry.id);
            go(entry.link);
          };
          return (
            <div
              key={entry.id}
              role="row"
              className="entry"
              aria-rowindex={index + 2}
              aria-current={index === cursor}
              style={{ top: start }}
              onClick={(event) => event.ctrlKey || event.metaKey || open()}
            >
              {COLUMNS.map((name) => (
                <span key={name} role="cell" className="clip">
                  {cells[name]}
                </span>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function cellsOf(entry: Entry): Partial<Record<(typeof COLUMNS)[number], ReactNode>> {
  const [label, ...others] = labelsOf(entry.runs);
  const task = entry.kind === 'campaign' ? entry.campaign.tasks.join(', ') : entry.run.task;
  const common = {
    Task: <a href={entry.link}>{task}</a>,
    Label: label && (
      <span className="line">
        <LabelBadge pattern={label} />
        {others.length > 0 && <span className="muted">+{others.length}</span>}
      </span>
    ),
    Started: formatDate(entry.createdAt),
    Id: <code>{entry.id}</code>,
  };
  if (entry.kind === 'campaign') {
    const { campaign, runs } = entry;
    const { source, mode, planned, running } = campaign;
    const instructions = new Set(runs.map(({ instruction }) => instruction));
    return {
      ...common,
      Outcome: (
        <span className="badge">
          {running ? <CircleDot data-tone="accent" className="toned" /> : <Layers className="muted" />}
          {running ? `Running, ${runs.length} of ${planned}` : describeRate(campaign)}
        </span>
      ),
      Instruction: instructions.size > 1 ? countOf(instructions.size, 'instruction') : runs[0]?.instruction,
      Kind: source === null ? 'campaign' : `${mode} replays`,
      Size: countOf(runs.length, 'run'),
    };
  }
  const described = { ...common, Instruction: entry.run.instruction, Kind: `${entry.run.surface} run` };
  if (entry.kind === 'open') {
    const recording = (
      <span className="badge toned" data-tone="accent">
        <CircleDot />
        Recording
      </span>
    );
    return { ...described, Outcome: recording };
  }
  const { outcome, silent, steps, durationMs } = entry.run;
  return {
    ...described,
    Outcome: <OutcomeBadge outcome={outcome} silent={silent} />,
    Size: `${countOf(steps, 'step')}, ${formatDuration(durationMs)}`,
  };
}
