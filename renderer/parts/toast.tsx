import { X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Store, useField } from '../data/store.ts';
import { withCode } from './notice.tsx';
import './toast.css';

interface Toast {
  text: string;
  /** A bad one stays until it is dismissed. */
  tone?: 'bad' | 'good';
  action?: { label: string; run: () => unknown };
}

const SHOWN_MS = 5000;
const SHOWN_WITH_ACTION_MS = 20_000;
const MOST = 4;

const shown = new Store<{ toasts: (Toast & { id: number })[] }>({ toasts: [] });
let made = 0;

/** Says something in a corner, whichever page is open. Returns the way to take it down. */
export function toast(content: Toast): () => void {
  const id = ++made;
  const others = shown.value.toasts.filter(({ text, action }) => action || text !== content.text);
  shown.update({ toasts: [...others, { ...content, id }].slice(-MOST) });
  return () => dismiss(id);
}

export function toastError(error: unknown): void {
  toast({ text: messageOf(error), tone: 'bad' });
}

function dismiss(id: number): void {
  shown.update({ toasts: shown.value.toasts.filter((each) => each.id !== id) });
}

export function Toasts(): ReactNode {
  return (
    <section className="toasts" aria-label="Messages" aria-live="polite">
      {useField(shown, 'toasts').map((each) => (
        <Message key={each.id} {...each} />
      ))}
    </section>
  );
}

function Message({ id, text, tone, action }: Toast & { id: number }): ReactNode {
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held || tone === 'bad') return;
    const timer = setTimeout(() => dismiss(id), action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [id, held, tone, action]);
  const act = async (): Promise<void> => {
    dismiss(id);
    await action?.run();
  };
  return (
    <div
      className="toast line"
      data-tone={tone ?? 'accent'}
      role={tone === 'bad' ? 'alert' : undefined}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <span>{withCode(text)}</span>
      {action && (
        <button className="control" onClick={() => void act().catch(toastError)}>
          {action.label}
        </button>
      )}
      <button className="icon-button" aria-label="Dismiss" onClick={() => dismiss(id)}>
        <X />
      </button>
    </div>
  );
}
