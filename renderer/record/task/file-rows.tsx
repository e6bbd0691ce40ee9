import { useState, type ReactNode } from 'react';
import type { Fields } from '../../../core/json.ts';
import { inWords } from './draft.ts';
import type { ProblemBook } from './problem-book.ts';
import { Rows } from './rows.tsx';

type Row = [name: string, content: unknown];

interface Props {
  files: Fields;
  problems: ProblemBook;
  onChange: (files: Fields | undefined) => void;
}

export function FileRows({ files, problems, onChange }: Props): ReactNode {
  // A name passes through another's as it is typed, which a map alone would take for one file.
  const [typed, setTyped] = useState<Row[]>([]);
  const rows = JSON.stringify(Object.fromEntries(typed)) === JSON.stringify(files) ? typed : Object.entries(files);
  const change = (changed: Row[]): void => {
    setTyped(changed);
    onChange(changed.length > 0 ? Object.fromEntries(changed) : undefined);
  };
  const problemOf = ([name]: Row, index: number): string | undefined =>
    rows.slice(index + 1).some(([other]) => other === name)
      ? 'A later file has this name too.'
      : problems.at(`files.${name}`);
  return (
    <Rows<Row>
      legend="Files"
      noun="file"
      hint="Written into each run's working folder."
      items={rows}
      fresh={['', '']}
      problemOf={problemOf}
      onChange={change}
    >
      {([name, content], put, invalid) => (
        <>
          <input
            className="control mono"
            aria-label="File's name"
            aria-invalid={invalid}
            placeholder="note.txt"
            value={name}
            onChange={(event) => put([event.target.value, content])}
          />
          {typeof content === 'string' ? (
            <textarea
              className="control mono grow"
              aria-label="Content"
              placeholder="Content"
              rows={1}
              value={content}
              onChange={(event) => put([name, event.target.value])}
            />
          ) : (
            <code className="grow">{inWords(content)}</code>
          )}
        </>
      )}
    </Rows>
  );
}
