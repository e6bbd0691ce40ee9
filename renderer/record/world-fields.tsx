import type { ReactNode } from 'react';
import { FAULT_KINDS } from '../../core/faults/catalogue.ts';
import type { Problems } from '../../server/work/api.ts';
import type { WorldPreview, WorldSetup } from '../../server/work/world-api.ts';
import { Field } from '../parts/field.tsx';
import { Choices, TextField } from './form-parts.tsx';
import './world-fields.css';

interface Props {
  values: WorldSetup;
  world: WorldPreview;
  problems: Problems<WorldSetup>;
  onChange: (change: WorldSetup) => void;
}

export function NetworkChoice({ values, world, problems, onChange }: Props): ReactNode {
  if (!world.hasPages) return null;
  const options = [
    { id: 'live', title: 'The site', about: 'Requests are sent, and the site answers as it is now.' },
    {
      id: 'recorded',
      title: 'The recording',
      about: world.noRecordedNetwork ?? 'No request is sent. One that was not recorded is reported.',
    },
  ] as const;
  return (
    <Choices
      legend="What answers the page"
      options={[...options]}
      value={values.network ?? world.network}
      problem={problems.network}
      onChange={(network) => onChange({ network })}
    />
  );
}

export function ForkField({ values, world: { modelSteps }, problems, onChange }: Props): ReactNode {
  if (modelSteps === 0) return <div />;
  return (
    <TextField
      label="Live from step"
      hint={`1 to ${modelSteps + 1}. The cassette answers before it.`}
      placeholder="1"
      value={values.liveFrom ?? ''}
      problem={problems.liveFrom}
      onChange={(liveFrom) => onChange({ liveFrom })}
    />
  );
}

/** Folded away, with what is in force in its heading. */
export function PinsAndFaults(props: Props): ReactNode {
  const { values, world, problems, onChange } = props;
  const pins = { clock: values.pinClock?.trim() || world.pinClock, seed: values.pinRandom?.trim() || world.pinRandom };
  const inForce = [
    ...Object.entries(pins).flatMap(([name, value]) => (value === 'off' ? [] : `${name} ${value}`)),
    ...(values.dropFaults ? [] : world.faults),
    ...world.added,
  ];
  const problem = problems.pinClock ?? problems.pinRandom ?? problems.faults;
  return (
    <details className="world-fields">
      <summary>
        {world.hasPages ? 'Clock, chance and faults' : 'Faults'}{' '}
        <span className={problem ? 'problem' : 'muted'}>
          {problem ? 'has a problem' : inForce.join('; ') || 'none'}
        </span>
      </summary>
      <div className="stack">
        {world.hasPages && (
          <div className="field-row">
            <TextField
              label="Page's clock"
              hint="A time such as `2026-03-01T09:30Z`, or `recorded`, or `off`."
              placeholder={world.pinClock}
              value={values.pinClock ?? ''}
              problem={problems.pinClock}
              onChange={(pinClock) => onChange({ pinClock })}
            />
            <TextField
              label="Page's random seed"
              hint="A whole number, or `off`."
              placeholder={world.pinRandom}
              value={values.pinRandom ?? ''}
              problem={problems.pinRandom}
              onChange={(pinRandom) => onChange({ pinRandom })}
            />
          </div>
        )}
        <FaultFields {...props} />
      </div>
    </details>
  );
}

function FaultFields({ values, world, problems, onChange }: Props): ReactNode {
  const { faults = '', dropFaults = false } = values;
  const add = (written: string): void => onChange({ faults: [faults.trimEnd(), written].filter(Boolean).join('\n') });
  return (
    <>
      <div className="field-row">
        <Field label="Faults" hint="One to a line, such as `slow-response:2s,url=/api/`." problem={problems.faults}>
          {(control) => (
            <textarea
              {...control}
              className="control mono"
              rows={2}
              spellCheck={false}
              autoComplete="off"
              value={faults}
              onChange={({ target }) => onChange({ faults: target.value })}
            />
          )}
        </Field>
        <Field label="Add a fault">
          {(control) => (
            <select {...control} value="" onChange={({ target }) => add(target.value)}>
              <option value="">{world.faultKinds.length > 0 ? 'Choose…' : 'None can be had here'}</option>
              {world.faultKinds.map((kind) => (
                <option key={kind} value={kind}>
                  {FAULT_KINDS[kind].title}
                </option>
              ))}
            </select>
          )}
        </Field>
      </div>
      {world.faults.length > 0 && (
        <label className="line">
          <input
            type="checkbox"
            checked={!dropFaults}
            onChange={({ target }) => onChange({ dropFaults: !target.checked })}
          />
          Keep the run's own: {world.faults.join('; ')}
        </label>
      )}
    </>
  );
}
