import { useState, type ReactNode } from 'react';
import { countOf } from './wording.ts';

const SHOWN_CHARACTERS = 10_000;

/** Recorded text, as it was. A very long one waits to be asked for. */
export function LongText({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (whole || text.length <= SHOWN_CHARACTERS) return <pre>{text}</pre>;
  return (
    <pre>
      {text.slice(0, SHOWN_CHARACTERS)}…{' '}
      <button className="link" onClick={() => setWhole(true)}>
        Show all {countOf(text.length, 'character')}
      </button>
    </pre>
  );
}
