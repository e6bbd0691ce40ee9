import { Download, Upload } from 'lucide-react';
import { useRef, useState, type ChangeEvent, type ReactNode } from 'react';
import type { Study } from '../../core/labels/study.ts';
import type { ExportFormat } from '../../server/labelling/api.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { download } from '../parts/download.ts';
import { toastError } from '../parts/toast.tsx';
import { Frame } from './frame.tsx';
import { dismissImport, importing, previewImport, sendFile, type PendingImport } from './importing.ts';
import { StudySelect } from './study-select.tsx';
import { useLabels } from './use-labels.ts';

export function FilesPage(): ReactNode {
  return (
    <Frame labels={useLabels()} tab="Import and export">
      {({ ledger }) => (
        <>
          <Import />
          <Export studies={ledger.studies} />
        </>
      )}
    </Frame>
  );
}

function Import(): ReactNode {
  const workspace = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);
  const onChosen = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    for (const file of target.files ?? []) void previewImport({ name: file.name, content: file }, workspace);
    target.value = '';
  };
  return (
    <section className="stack labelling-narrow">
      <h1>Import</h1>
      <p className="muted">
        Choose or drop another machine’s JSONL, or a CSV with the columns <code>item</code> (a run’s id),{' '}
        <code>annotator</code> and <code>label</code>, as any spreadsheet saves it. What the lab has already is not
        added twice.
      </p>
      <div>
        <button className="control" onClick={() => picker.current?.click()}>
          <Upload /> Choose files
        </button>
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          aria-label="Label files"
          accept=".csv,.tsv,.txt,.jsonl,.ndjson"
          onChange={onChosen}
        />
      </div>
      {useField(importing, 'files').map((pending) => (
        <Pending key={pending.file.name} {...pending} />
      ))}
    </section>
  );
}

function Pending({ file, result, done, problem }: PendingImport): ReactNode {
  const workspace = useWorkspace();
  return (
    <div className="labelling-import" role="group" aria-label={file.name}>
      <div className="line">
        <strong className="clip">{file.name}</strong>
        <span role="status">
          {result && `${done ? 'Added' : 'New:'} ${result.added}. The lab had ${result.known} already.`}
          {!result && !problem && 'Reading…'}
        </span>
        <span className="push line">
          {result && !done && result.added > 0 && (
            <button className="control primary" onClick={() => void sendFile(file, workspace, false)}>
              Import
            </button>
          )}
          <button className="control" onClick={() => dismissImport(file)}>
            Dismiss
          </button>
        </span>
      </div>
      {result?.notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
      {problem && (
        <pre className="problem" role="alert">
          {problem}
        </pre>
      )}
    </div>
  );
}

function Export({ studies }: { studies: Study[] }): ReactNode {
  const { source } = useWorkspace();
  const [study, setStudy] = useState<string>();
  const save = async (format: ExportFormat): Promise<void> => {
    const { text } = await source.call('exportLabels', { format, study });
    download(`${study === undefined ? '' : `${study}-`}labels.${format}`, new Blob([text]));
  };
  return (
    <section className="stack labelling-narrow">
      <h1>Export</h1>
      <p className="muted">
        CSV has a row for each label and ruling that stands, for a spreadsheet or a script. JSONL has the whole history,
        with the studies and the codebook, for another lab. Both hold everyone’s labels, even in a blind study.
      </p>
      <div className="line">
        <StudySelect studies={studies} value={study} onChange={setStudy} />
        {(['csv', 'jsonl'] as const).map((format) => (
          <button key={format} className="control" onClick={() => void save(format).catch(toastError)}>
            <Download /> Export {format.toUpperCase()}
          </button>
        ))}
      </div>
    </section>
  );
}
