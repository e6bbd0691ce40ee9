import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { DEFAULT_MAX_BYTES, describeExport, withoutFlags, type ExportSummary } from '../../core/export.ts';
import { formatSize } from '../../core/file-size.ts';
import type { ExportSetup, FormatChoice } from '../../server/exporting/api.ts';
import { useLoad } from '../data/use-load.ts';
import { bridge } from '../data/window.ts';
import { useWorkspace } from '../data/workspace.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Field } from '../parts/field.tsx';
import { toast } from '../parts/toast.tsx';
import { Choices, TextField } from '../record/form-parts.tsx';
import { useWork } from '../record/use-work.ts';
import { handOver } from './hand-over.ts';
import './export-dialog.css';

export interface Exported {
  kind: 'run' | 'campaign';
  id: string;
}

/** Nothing can be saved until its preview has been shown, and a change to an option takes that away. */
export function ExportDialog({ kind, id, onClose }: Exported & { onClose: () => void }): ReactNode {
  const { source } = useWorkspace();
  const [ticket] = useState(() => crypto.randomUUID());
  const { value: formats, error } = useLoad(useCallback(() => source.call('exportFormats', { id }), [source, id]));
  const [setup, setSetup] = useState<ExportSetup>({ format: 'zip', secrets: '', pixels: true, maxSize: '' });
  const [summary, setSummary] = useState<ExportSummary>();
  const work = useWork();
  useEffect(() => () => void source.call('discardExport', { ticket }).catch(() => {}), [source, ticket]);
  if (!formats && !error) return null;

  const format = formats?.find(({ name }) => name === setup.format);
  const change = (changed: Partial<ExportSetup>): void => {
    setSetup({ ...setup, ...changed });
    setSummary(undefined);
  };
  const submit = (): void =>
    work.run(async () => {
      if (!format || format.refusal) return;
      if (!summary) return setSummary(await source.call('prepareExport', { ticket, id, setup }));
      const done = await handOver(source, ticket, summary, format).catch((failure: unknown) => {
        setSummary(undefined);
        throw failure;
      });
      if (done === undefined) return;
      toast({ text: done });
      onClose();
    });
  const buttons = (
    <>
      {work.busy && <progress aria-label="Preparing" />}
      <button type="button" className="control" onClick={onClose}>
        Cancel
      </button>
      <button type="submit" className="control primary" disabled={!format || !!format.refusal} data-autofocus>
        {summary ? (bridge ? 'Save…' : 'Download') : work.busy ? 'Preparing…' : 'Preview'}
      </button>
    </>
  );
  const problem = error ?? format?.refusal ?? work.error;
  return (
    <Dialog title={`Export ${kind} ${id}`} buttons={buttons} onClose={onClose} onSubmit={submit} wide>
      {formats && format && (
        <fieldset className="export-options stack" disabled={work.busy}>
          <Choices
            legend="Format"
            options={formats.map(({ name, title, extensions, about }) => ({
              id: name,
              title: `${title} (${extensions[0]})`,
              about,
            }))}
            value={format.name}
            onChange={(name) => change({ format: name })}
          />
          <Options format={format} setup={setup} onChange={change} />
        </fieldset>
      )}
      {summary && <Preview summary={summary} />}
      {problem !== undefined && (
        <p className="problem" role="alert">
          {withoutFlags(problem)}
        </p>
      )}
    </Dialog>
  );
}

interface OptionsProps {
  format: FormatChoice;
  setup: ExportSetup;
  onChange: (changed: Partial<ExportSetup>) => void;
}

function Options({ format, setup, onChange }: OptionsProps): ReactNode {
  return (
    <div className="export-settings">
      <Field label="Also redact" hint="One to a line: a variable's name, NAME=VALUE, or a value.">
        {(control) => (
          <textarea
            {...control}
            className="control mono"
            rows={2}
            spellCheck={false}
            autoComplete="off"
            value={setup.secrets}
            onChange={({ target }) => onChange({ secrets: target.value })}
          />
        )}
      </Field>
      <div className="stack">
        {format.fitsSize && (
          <TextField
            label="Largest size"
            placeholder={formatSize(DEFAULT_MAX_BYTES)}
            value={setup.maxSize}
            onChange={(maxSize) => onChange({ maxSize })}
          />
        )}
        {!format.textOnly && (
          <label className="line">
            <input
              type="checkbox"
              checked={!setup.pixels}
              onChange={({ target }) => onChange({ pixels: !target.checked })}
            />
            Leave out video and pictures
          </label>
        )}
      </div>
    </div>
  );
}

function Preview({ summary }: { summary: ExportSummary }): ReactNode {
  const reveal = useCallback((element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' }), []);
  return (
    <section ref={reveal} className="export-preview" aria-label="Preview" aria-live="polite">
      {describeExport(summary).map(({ title, lines }) => (
        <div key={title}>
          <h2>{title}</h2>
          <ul>
            {lines.map((line, index) => (
              <li key={index}>{withoutFlags(line)}</li>
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
}
