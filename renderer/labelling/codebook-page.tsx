import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { tally } from '../../core/labels/coefficients.ts';
import { offeredCodes, type Code } from '../../core/labels/codebook.ts';
import { CodeDialog, type CodeEdit } from './code-dialog.tsx';
import { CodeTable } from './code-table.tsx';
import { Frame } from './frame.tsx';
import { useLabels, type Labels } from './use-labels.ts';

export function CodebookPage(): ReactNode {
  return (
    <Frame labels={useLabels()} tab="Codebook">
      {(labels) => <Codes labels={labels} />}
    </Frame>
  );
}

function Codes({ labels }: { labels: Labels }): ReactNode {
  const [edit, setEdit] = useState<CodeEdit>();
  const { codebook, items } = labels.ledger;
  const offered = offeredCodes(codebook);
  const uses = tally([...items.values()].flatMap(({ people }) => people.map(({ primary }) => primary)));
  const headings = (
    <>
      <th className="number" title="People's primary labels">
        Given
      </th>
      <th>
        <span className="unseen">Actions</span>
      </th>
    </>
  );
  const cells = (code: Code): ReactNode => (
    <>
      <td className="number">{uses.get(code.id)}</td>
      <td className="actions code-actions">
        <div className="line">
          {(offered.includes(code) ? (['Edit', 'Merge', 'Retire'] as const) : (['Restore'] as const)).map((action) => (
            <button
              key={action}
              className="link"
              aria-label={`${action} ${code.name}`}
              onClick={() => setEdit({ action, code })}
            >
              {action}
            </button>
          ))}
        </div>
      </td>
    </>
  );
  return (
    <>
      <header className="line">
        <h1>Codebook</h1>
        <span className="muted clip">
          The labels that can be given. An edit travels with the labels, and rewrites none of them.
        </span>
        <button className="control push" onClick={() => setEdit({ action: 'Add' })}>
          <Plus /> New code
        </button>
      </header>
      <CodeTable
        codebook={codebook}
        codes={[...new Set([...offered, ...codebook])]}
        headings={headings}
        cells={cells}
      />
      {edit && <CodeDialog labels={labels} edit={edit} onClose={() => setEdit(undefined)} />}
    </>
  );
}
