import type { ReactNode } from 'react';
import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { didNotPass } from '../../core/labels/queue.ts';
import type { RunSummary } from '../../server/api.ts';
import { Field } from '../parts/field.tsx';

const KINDS = {
  'Runs that did not pass': didNotPass,
  'Silent failures': (run: RunSummary) => run.silent,
  'All runs': () => true,
  'No more runs': () => false,
};

/** An empty text means any. */
export interface RunChoice {
  kind: keyof typeof KINDS;
  task: string;
  campaign: string;
  sample: string;
}

export function anyOf(kind: RunChoice['kind']): RunChoice {
  return { kind, task: '', campaign: '', sample: '' };
}

function matching(runs: RunSummary[], { kind, task, campaign }: RunChoice): RunSummary[] {
  return runs.filter(
    (run) => KINDS[kind](run) && (!task || run.task === task) && (!campaign || run.campaign === campaign),
  );
}

/** Oldest first, or in a random order for a sample. */
export function chosenRuns(runs: RunSummary[], choice: RunChoice): string[] {
  const ids = matching(runs, choice).map(({ id }) => id);
  if (!choice.sample.trim()) return ids.reverse();
  if (!/^[1-9]\d*$/.test(choice.sample.trim()))
    throw new InputError('Give the sample as a whole number, or leave it empty.');
  const drawn = ids.map((id) => ({ id, lot: Math.random() })).sort((a, b) => a.lot - b.lot);
  return drawn.slice(0, Number(choice.sample)).map(({ id }) => id);
}

interface Props {
  runs: RunSummary[];
  adding: boolean;
  value: RunChoice;
  onChange: (choice: RunChoice) => void;
}

export function RunChooser({ runs, adding, value, onChange }: Props): ReactNode {
  const tasks = [...new Set(runs.map(({ task }) => task))].sort();
  const campaigns = new Map(
    runs.flatMap(({ campaign, task }) => (campaign ? [[campaign, `${campaign} (${task})`]] : [])),
  );
  const select = (label: string, name: 'kind' | 'task' | 'campaign', options: string[][]): ReactNode => (
    <Field label={label}>
      {(control) => (
        <select
          {...control}
          value={value[name]}
          onChange={({ target }) => onChange({ ...value, [name]: target.value })}
        >
          {options.map(([id, title = id]) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
  const kinds = Object.keys(KINDS).filter((kind) => adding || kind !== 'No more runs');
  const count = Math.min(matching(runs, value).length, Number(value.sample) || Infinity);
  return (
    <>
      <div className="labelling-fields">
        {select(
          adding ? 'Add' : 'Runs',
          'kind',
          kinds.map((kind) => [kind]),
        )}
        {value.kind !== 'No more runs' && (
          <>
            {select('Task', 'task', [['', 'Any'], ...tasks.map((task) => [task])])}
            {select('Campaign', 'campaign', [['', 'Any'], ...campaigns])}
            <Field label="Random sample of">
              {(control) => (
                <input
                  {...control}
                  inputMode="numeric"
                  placeholder="All"
                  value={value.sample}
                  onChange={({ target }) => onChange({ ...value, sample: target.value })}
                />
              )}
            </Field>
          </>
        )}
      </div>
      {value.kind !== 'No more runs' && <p role="status">{counted(count, 'run')} chosen.</p>}
    </>
  );
}
