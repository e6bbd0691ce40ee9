import { UserRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Store, useField } from '../data/store.ts';
import { Dialog } from '../parts/dialog.tsx';
import { ifStorage } from './if-storage.ts';
import { NameField } from './name-field.tsx';

const KEY = 'failure-lab:annotator';
// A tab keeps its own name through a reload, and a new one starts with the last that was given.
const current = new Store({ name: ifStorage(() => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY)) ?? '' });

function choose(name: string): void {
  current.update({ name });
  ifStorage(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(KEY, name)));
}

/** Empty until one is given. */
export function useAnnotator(): string {
  return useField(current, 'name');
}

/** Asks for a name before it shows what needs one. */
export function Named({ onCancel, children }: { onCancel: () => void; children: ReactNode }): ReactNode {
  return useAnnotator() ? children : <NameDialog onCancel={onCancel} />;
}

export function AnnotatorButton(): ReactNode {
  const name = useAnnotator();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button
        className="control annotator"
        aria-label={`Annotator: ${name || 'give your name'}`}
        onClick={() => setAsking(true)}
      >
        <UserRound />
        <span className="clip">{name || 'Give your name'}</span>
      </button>
      {asking && <NameDialog onCancel={() => setAsking(false)} onChosen={() => setAsking(false)} />}
    </>
  );
}

function NameDialog({ onCancel, onChosen }: { onCancel: () => void; onChosen?: () => void }): ReactNode {
  const [name, setName] = useState(useAnnotator());
  const [problem, setProblem] = useState<string>();
  const submit = (): void => {
    if (!name.trim()) return setProblem('Give a name, so that your labels can be told from other people’s.');
    choose(name.trim());
    onChosen?.();
  };
  return (
    <Dialog
      title="Who is labelling?"
      onClose={onCancel}
      onSubmit={submit}
      buttons={<button className="control primary">Continue</button>}
    >
      <NameField
        label="Your name"
        hint="Use the same one on every machine. Case does not matter."
        problem={problem}
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}
