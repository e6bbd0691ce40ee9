import type { ReactNode } from 'react';
import { codeName, type Code, type Codebook } from '../../core/labels/codebook.ts';
import { CodeBadge } from './code-badge.tsx';
import { CODE_KEYS } from './code-keys.ts';
import './frame.css';

interface Props {
  codebook: Codebook;
  codes: readonly Code[];
  /** Further columns. */
  headings?: ReactNode;
  cells?: (code: Code) => ReactNode;
}

export function CodeTable({ codebook, codes, headings, cells }: Props): ReactNode {
  return (
    <table className="labelling-table" aria-label="Codes">
      <thead>
        <tr>
          <th>Key</th>
          <th>Code</th>
          <th>Definition and example</th>
          {headings}
        </tr>
      </thead>
      <tbody>
        {codes.map((code) => (
          <tr key={code.id}>
            <td>{!code.retired && !code.mergedInto && <kbd>{CODE_KEYS[code.id]?.toUpperCase() ?? '/'}</kbd>}</td>
            <th scope="row" className="code-name">
              <CodeBadge codebook={codebook} id={code.id} />
              {code.mergedInto && <p className="muted">Merged into {codeName(codebook, code.mergedInto)}</p>}
              {code.retired && <p className="muted">Retired</p>}
            </th>
            <td>
              <p>{code.definition}</p>
              <p className="muted">{code.example}</p>
            </td>
            {cells?.(code)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
