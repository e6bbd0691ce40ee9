import type { ReactNode } from 'react';
import type { Confusion } from '../../core/labels/agreement.ts';
import { codeName, type Codebook } from '../../core/labels/codebook.ts';

const SHADES = 4;

export function ConfusionMatrix({
  label,
  codebook,
  confusion,
}: {
  label: string;
  codebook: Codebook;
  confusion: Confusion;
}): ReactNode {
  const { rows, columns, counts } = confusion;
  const most = Math.max(...counts.flat());
  return (
    <table className="confusion" aria-label={label}>
      <thead>
        <tr>
          <td />
          {columns.map((column) => (
            <th key={column} scope="col">
              <span>{codeName(codebook, column)}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={row}>
            <th scope="row">{codeName(codebook, row)}</th>
            {columns.map((column, place) => {
              const count = counts[index]?.[place] ?? 0;
              return (
                <td
                  key={column}
                  title={`${codeName(codebook, row)} × ${codeName(codebook, column)}: ${count}`}
                  data-same={row === column}
                  data-shade={Math.ceil((count / most) * SHADES)}
                >
                  {count || ''}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
