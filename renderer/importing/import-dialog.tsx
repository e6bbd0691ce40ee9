import { Check, Equal, File, Folder, X } from 'lucide-react';
import { memo, useState, type ReactNode } from 'react';
import { formatSize } from '../../core/file-size.ts';
import { describeImport, describePassedOver, type ImportedFile } from '../../core/importing.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Notice, withCode } from '../parts/notice.tsx';
import { toastError } from '../parts/toast.tsx';
import { countOf } from '../parts/wording.ts';
import { chooseFiles, chooseFolder, givenPath, type Given } from './given.ts';
import { imports, linkOf, recordingsAmong, runImport, type Import } from './run-import.ts';
import './import-dialog.css';

const close = (): void => imports.update({ shown: false });

export function ImportDialog(): ReactNode {
  const shown = useField(imports, 'shown');
  const latest = useField(imports, 'latest');
  return shown && (latest ? <Progress {...latest} /> : <Choice />);
}

function Choice(): ReactNode {
  const { source } = useWorkspace();
  const [path, setPath] = useState('');
  const take = (chosen: Promise<Given[]> | Given[]): void =>
    void Promise.resolve(chosen)
      .then(async (given) => {
        const recordings = await recordingsAmong(given, source);
        // Where none is one, the import says what is wrong with each.
        await runImport(source, recordings.length > 0 ? recordings : given, given);
      })
      .catch(toastError);
  return (
    <Dialog title="Import" onClose={close} onSubmit={() => path.trim() && take([givenPath(path)])} wide>
      <p>
        Bundles, browser-use histories, Playwright traces, OSWorld results and ATIF trajectories. Importing runs nothing
        that is in them.
      </p>
      <div className="line">
        <button type="button" className="control primary" data-autofocus onClick={() => take(chooseFiles())}>
          <File />
          Choose files…
        </button>
        <button type="button" className="control" onClick={() => take(chooseFolder())}>
          <Folder />
          Choose a folder…
        </button>
        <span className="muted">or drop them anywhere in the window</span>
      </div>
      <div className="line">
        <input
          className="control mono grow"
          aria-label="A file or folder on the lab's machine"
          placeholder="A file or folder on the lab's machine"
          spellCheck={false}
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
        <button type="submit" className="control" disabled={!path.trim()}>
          Import this path
        </button>
      </div>
    </Dialog>
  );
}

function Progress(latest: Import): ReactNode {
  const { running, sending, files, total, problem, stop } = latest;
  const passedOver = describePassedOver(latest);
  const [done, all] = sending ? [sending.sent, sending.of] : [files.length, total];
  const doing = sending
    ? `Copying to the lab: ${formatSize(done)} of ${formatSize(all)}`
    : total > 0
      ? `Importing ${Math.min(done + 1, total)} of ${total}`
      : 'Looking for recordings…';
  const buttons = (
    <>
      {running && (
        <button type="button" className="control" onClick={stop}>
          Stop
        </button>
      )}
      <button type="button" className="control primary" data-autofocus onClick={close}>
        {running ? 'Hide' : 'Close'}
      </button>
    </>
  );
  // Once it has ended, those that need the reader come first.
  const ordered = [...files.entries()].sort(([, a], [, b]) => (running ? 0 : Number(!a.problem) - Number(!b.problem)));
  return (
    <Dialog title="Import" onClose={close} buttons={buttons} wide>
      <p role="status">{running ? doing : describeImport(latest)}</p>
      {running && (
        <progress className="import-progress" aria-label={doing} {...(all > 0 && { value: done, max: all })} />
      )}
      {problem !== undefined && <Notice tone="bad">{problem}</Notice>}
      {files.length > 0 && (
        <ul className="imported-files" aria-label="Files" tabIndex={0}>
          {ordered.map(([at, file]) => (
            <Row key={at} file={file} />
          ))}
        </ul>
      )}
      {passedOver && <p className="muted">{passedOver}</p>}
    </Dialog>
  );
}

const Row = memo(function Row({ file }: { file: ImportedFile }): ReactNode {
  const { name, what, runs, again, problem, notes } = file;
  const link = linkOf(file);
  return (
    <li>
      <span className="toned" data-tone={problem ? 'bad' : again ? 'muted' : 'good'}>
        {problem ? <X /> : again ? <Equal /> : <Check />}
      </span>
      <div>
        <div className="mono">{name}</div>
        <div className={problem ? 'problem' : 'muted'}>
          {withCode(problem ?? [`${what}${again ? ', already in the lab' : ''}`, ...notes].join('. '))}
        </div>
      </div>
      {link && (
        <a href={link} onClick={close}>
          {runs.length === 1 ? `Run ${runs[0]}` : countOf(runs.length, 'run')}
        </a>
      )}
    </li>
  );
});
