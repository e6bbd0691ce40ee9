import type { ReactNode } from 'react';
import { DIFFERENCES, LEADS, type Alignment, type Parting } from '../../core/parting.ts';
import './parting.css';

interface Props {
  alignment: Alignment;
  /** What each of the two runs is called. */
  names: [string, string];
  linkTo: (step: number) => string;
}

/** What differed first and where to look, then what came of it. */
export function Partings({ alignment: { by, partings }, names, linkTo }: Props): ReactNode {
  const [first, ...later] = partings;
  if (!first) return null;
  return (
    <>
      <Sides parting={first} names={names} />
      <p className="muted">{LEADS[first.kind]}</p>
      {later.map((parting) => (
        <details key={parting.kind} className="parting-later">
          <summary>
            Then, at {by} {parting.step}, {DIFFERENCES[parting.kind]}.
          </summary>
          <Sides parting={parting} names={names} />
          <a href={linkTo(parting.step)}>
            Show {by} {parting.step}
          </a>
        </details>
      ))}
    </>
  );
}

export function Sides({ parting, names }: { parting: Parting; names: [string, string] }): ReactNode {
  return (
    <dl className="parting-sides">
      {parting.sides.map((lines, side) => (
        <div key={side}>
          <dt className="muted">{names[side]}</dt>
          {lines.length === 0 && <dd className="muted">None of that</dd>}
          {lines.map((line, at) => (
            <dd key={at} className="mono">
              {line}
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
