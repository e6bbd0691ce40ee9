import { useState, type ReactNode } from 'react';
import type { SurfaceKind } from '../../../core/ui.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { confirm } from '../../parts/confirm.tsx';
import { Field } from '../../parts/field.tsx';
import { MOD, useShortcuts } from '../../parts/keys.ts';
import { Notice } from '../../parts/notice.tsx';
import { PathInput } from '../../parts/path-chooser.tsx';
import { toast } from '../../parts/toast.tsx';
import { go } from '../../route.ts';
import { Choices, TextField } from '../form-parts.tsx';
import { recordLink } from '../links.ts';
import { usePreview } from '../use-preview.ts';
import { useWork } from '../use-work.ts';
import { asText, fieldsOf, keepDraft, keptDraft, TASK_EXTENSIONS, withKey, type Draft } from './draft.ts';
import { FaultRows } from './fault-rows.tsx';
import { FileRows } from './file-rows.tsx';
import { OracleRows } from './oracle-rows.tsx';
import { ProblemBook } from './problem-book.ts';
import { FIRST_STARTS, StartFields } from './start-fields.tsx';
import '../record-page.css';
import './task-form.css';

const SURFACES: { id: SurfaceKind; title: string; about: string }[] = [
  { id: 'web', title: 'Web', about: 'A fresh Chromium.' },
  { id: 'desktop', title: 'Desktop', about: 'An app on a display.' },
  { id: 'mobile', title: 'Mobile', about: 'A virtual or real phone.' },
];

interface Props {
  /** The file that it began as. */
  origin: string | undefined;
  saved: Draft;
  tasksFolder: string;
  workingFolder: string;
}

export function TaskForm({ origin, saved, tasksFolder, workingFolder }: Props): ReactNode {
  const { source } = useWorkspace();
  const [draft, setDraft] = useState(() => keptDraft(origin) ?? saved);
  const [tried, setTried] = useState(false);
  const work = useWork();
  const { written } = draft;
  const usualFile = `${tasksFolder}${
    asText(written.id)
      .trim()
      .replace(/[^\p{L}\d_-]+/gu, '-') || 'untitled'
  }.yaml`;
  const toSave = { written, file: draft.file.trim() || usualFile };
  const { value: checked, error } = usePreview(toSave, (input) => source.call('checkTask', input));
  const problems = new ProblemBook(
    checked?.problems ?? {},
    written,
    tried || origin !== undefined || draft.dropped !== undefined,
  );
  const change = (changed: Partial<Draft>): void => {
    keepDraft(origin, { ...draft, ...changed });
    setDraft({ ...draft, ...changed });
  };
  const set = (key: string) => (value: unknown) => change({ written: withKey(written, key, value) });
  const discard = (): void => {
    keepDraft(origin, undefined);
    setDraft(saved);
    toast({ text: 'The changes are discarded.', action: { label: 'Undo', run: () => change(draft) } });
  };
  const save = (): void =>
    work.run(async () => {
      setTried(true);
      const found = (await source.call('checkTask', toSave)).problems;
      if (Object.keys(found).length > 0) return document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
      const own = toSave.file === saved.file;
      const now = own ? await source.call('readTask', { file: saved.file }).catch(() => undefined) : undefined;
      const body = `${toSave.file} ${own ? 'has changed since you began to edit it' : 'exists already'}.`;
      const question = { title: 'Replace this file?', body, action: 'Replace', danger: true };
      const done =
        (await source.call('saveTask', { ...toSave, replace: own && JSON.stringify(now) === draft.base })) ??
        ((await confirm(question)) ? await source.call('saveTask', { ...toSave, replace: true }) : null);
      if (!done) return;
      keepDraft(origin, undefined);
      toast({ text: `Saved ${done.file}`, tone: 'good' });
      go(recordLink(done.file));
    });
  useShortcuts([{ keys: { 'Mod+s': save, 'Mod+Enter': save }, hint: [`${MOD}+S`, 'save'] }]);
  const surface = SURFACES.find(({ id }) => id === written.surface)?.id;
  const others = problems.outside([
    'id',
    'surface',
    'instruction',
    'timeout',
    'file',
    'start',
    'oracle',
    'files',
    'faults',
  ]);

  return (
    <form
      className="task-form"
      aria-label="Task"
      onSubmit={(event) => {
        event.preventDefault();
        save();
      }}
    >
      <div className="record-form">
        <div className="page-heading line">
          <h1 className="clip">{saved.file ? 'Edit task' : 'New task'}</h1>
          <p className="problem clip" role="alert" title={work.error}>
            {tried && problems.count > 0 ? 'Mend what is marked, and save again.' : ''}
          </p>
          <span className="push line">
            {draft !== saved && (
              <button type="button" className="control" onClick={discard}>
                Discard changes
              </button>
            )}
            <button type="submit" className="control primary" disabled={work.busy}>
              Save
            </button>
          </span>
        </div>
        {(error ?? work.error) !== undefined && <Notice tone="bad">{error ?? work.error}</Notice>}
        {others.length > 0 && <Notice tone="bad">{`In keys that this form does not show: ${others.join(' ')}`}</Notice>}
        {draft.dropped && (
          <Notice tone="muted">
            This is a copy of {draft.dropped}, since a browser does not tell where a dropped file lies. To use the file
            in its own place, pick it with Open in Record.
          </Notice>
        )}
        <div className="record-body">
          <div className="stack">
            <div className="field-row">
              <TextField
                label="Name"
                placeholder="send-greeting"
                value={asText(written.id)}
                problem={problems.at('id')}
                onChange={set('id')}
              />
              <TextField
                label="Timeout"
                placeholder="3m"
                value={asText(written.timeout)}
                problem={problems.at('timeout')}
                onChange={set('timeout')}
              />
            </div>
            <Field label="Instruction" hint="What the agent is told." problem={problems.at('instruction')}>
              {(control) => (
                <textarea
                  {...control}
                  rows={2}
                  value={asText(written.instruction)}
                  onChange={(event) => set('instruction')(event.target.value)}
                />
              )}
            </Field>
            <Choices
              legend="Surface"
              options={SURFACES}
              value={surface ?? ('' as SurfaceKind)}
              problem={problems.at('surface')}
              onChange={(chosen) => change({ written: { ...written, surface: chosen, start: FIRST_STARTS[chosen] } })}
            />
            {surface && (
              <StartFields
                surface={surface}
                start={fieldsOf(written.start)}
                {...{ problems, workingFolder }}
                onChange={set('start')}
              />
            )}
            {(surface === 'desktop' || written.files !== undefined) && (
              <FileRows files={fieldsOf(written.files)} problems={problems} onChange={set('files')} />
            )}
            <OracleRows
              surface={surface}
              checks={[written.oracle ?? []].flat()}
              problems={problems}
              onChange={set('oracle')}
            />
            <FaultRows faults={[written.faults ?? []].flat()} problems={problems} onChange={set('faults')} />
            <Field label="Save as" hint="The task's paths count from this file." problem={problems.at('file')}>
              {(control) => (
                <PathInput
                  {...{ control, value: draft.file, placeholder: usualFile, usual: usualFile }}
                  title="Save the task as"
                  kind="save"
                  extensions={TASK_EXTENSIONS}
                  onChange={(file) => change({ file })}
                />
              )}
            </Field>
          </div>
        </div>
      </div>
      <section className="task-text" aria-label="The file" tabIndex={0} data-scrolls>
        <h2>The file</h2>
        <pre>{checked?.text}</pre>
      </section>
    </form>
  );
}
