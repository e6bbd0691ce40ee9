import { ArrowUp, File, Folder } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import type { PathRequest } from '../../core/window-bridge.ts';
import { Store, useField } from '../data/store.ts';
import { useLoad } from '../data/use-load.ts';
import { bridge } from '../data/window.ts';
import { useWorkspace } from '../data/workspace.ts';
import { Dialog } from './dialog.tsx';
import { toastError } from './toast.tsx';
import './path-chooser.css';

type Choosing = PathRequest & { answer: (path: string | null) => void };

const asking = new Store<{ open?: Choosing }>({});

/** A place on the lab's machine: by the system's dialog in the window, and in a browser, which may be far away, by the lab's own. */
export function choosePath(request: PathRequest): Promise<string | null> {
  if (bridge) return bridge.call('choosePath', request);
  asking.value.open?.answer(null);
  return new Promise((resolve) => {
    const answer = (path: string | null): void => {
      asking.update({ open: undefined });
      resolve(path);
    };
    asking.update({ open: { ...request, answer } });
  });
}

export function PathChoosers(): ReactNode {
  const open = useField(asking, 'open');
  return open && <Chooser {...open} />;
}

function Chooser({ title, kind, start = '', extensions, answer }: Choosing): ReactNode {
  const { source } = useWorkspace();
  const [place, setPlace] = useState(start);
  const [typed, setTyped] = useState<string>();
  const [name, setName] = useState(start.split(/[/\\]/).at(-1) ?? '');
  const { value: listing, error } = useLoad(
    useCallback(() => source.call('listFolder', { path: place }), [source, place]),
  );
  const fits = (file: string): boolean =>
    !extensions || extensions.some((each) => file.toLowerCase().endsWith(`.${each}`));
  const entries = listing?.entries.filter(({ folder, name }) => folder || (kind !== 'folder' && fits(name)));
  const enter = (path: string): void => {
    setTyped(undefined);
    setPlace(path);
  };
  const submit = (): void => {
    if (typed !== undefined) return kind === 'file' && extensions && fits(typed) ? answer(typed) : enter(typed);
    if (listing && kind === 'folder') answer(listing.path);
    if (listing && kind === 'save' && name) answer(listing.prefix + name);
  };
  const buttons = (
    <>
      {kind === 'save' && (
        <input
          className="control mono grow"
          aria-label="File name"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <button type="button" className="control" onClick={() => answer(null)}>
        Cancel
      </button>
      <button type="submit" className="control primary" disabled={kind === 'file' && typed === undefined}>
        {typed !== undefined || kind === 'file' ? 'Open' : kind === 'folder' ? 'Use this folder' : 'Use this name'}
      </button>
    </>
  );
  return (
    <Dialog title={title} buttons={buttons} onClose={() => answer(null)} onSubmit={submit} wide>
      <div className="line">
        <button
          type="button"
          className="control"
          disabled={!listing?.parent}
          onClick={() => enter(listing?.parent ?? place)}
        >
          <ArrowUp />
          Up
        </button>
        <input
          className="control mono grow"
          aria-label="Path"
          data-autofocus
          spellCheck={false}
          value={typed ?? listing?.path ?? place}
          onChange={(event) => setTyped(event.target.value)}
        />
      </div>
      <ul className="path-entries" aria-label="In this folder">
        {entries?.map(({ name, folder }) => (
          <li key={name}>
            <button
              type="button"
              className="line"
              onClick={() =>
                (folder ? enter : kind === 'save' ? () => setName(name) : answer)((listing?.prefix ?? '') + name)
              }
            >
              {folder ? <Folder className="muted" /> : <File className="link" />}
              <span className="clip">{name}</span>
            </button>
          </li>
        ))}
        {entries?.length === 0 && <li className="muted">Nothing here to choose.</li>}
        {listing && listing.more > 0 && <li className="muted">{listing.more} more are not listed. Type the path.</li>}
        {error && <li className="problem">{error}</li>}
      </ul>
    </Dialog>
  );
}

interface Props extends Omit<PathRequest, 'start'> {
  control: object;
  value: string;
  placeholder?: string;
  /** Where to start looking while the field is empty. */
  usual?: string;
  onChange: (value: string) => void;
}

/** For a `Field`: a path to type or to browse for. */
export function PathInput({ control, value, placeholder, usual, onChange, ...request }: Props): ReactNode {
  const browse = async (): Promise<void> => {
    const chosen = await choosePath({ ...request, start: value || usual });
    if (chosen !== null) onChange(chosen);
  };
  return (
    <div className="line">
      <input
        {...control}
        className="control mono grow"
        spellCheck={false}
        {...{ value, placeholder }}
        onChange={(event) => onChange(event.target.value)}
      />
      <button type="button" className="control" title={request.title} onClick={() => void browse().catch(toastError)}>
        Browse…
      </button>
    </div>
  );
}
