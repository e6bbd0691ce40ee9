import type { ReactNode } from 'react';
import type { Run } from '../../core/run.ts';
import { LabelBadge, OutcomeBadge, OUTCOMES } from '../parts/badges.tsx';
import { runLink } from '../route.ts';

/** A run with its place in its campaign, from 1. */
export interface Numbered {
  number: number;
  run: Run;
}

/** The runs by outcome and label, the largest group first. */
export function ResultGroups({ results }: { results: Numbered[] }): ReactNode {
  const groups = new Map<string, [Numbered, ...Numbered[]]>();
  for (const result of results) {
    const key = `${result.run.outcome} ${result.run.primary}`;
    groups.set(key, [...(groups.get(key) ?? []), result] as [Numbered, ...Numbered[]]);
  }
  return (
    <section aria-label="By outcome and label">
      <h2>By outcome and label</h2>
      <ul className="groups">
        {[...groups]
          .sort((a, b) => b[1].length - a[1].length)
          .map(([key, members]) => {
            const { outcome, primary } = members[0].run;
            return (
              <li key={key}>
                <p className="line">
                  <strong>{members.length}</strong>
                  <OutcomeBadge outcome={outcome} />
                  <LabelBadge pattern={primary} />
                </p>
                <p className="group-runs" data-tone={OUTCOMES[outcome].tone}>
                  {members.map(({ number, run }) => (
                    <a key={run.id} href={runLink(run.id)} aria-label={`Run ${number}`} title={run.id}>
                      {number}
                    </a>
                  ))}
                </p>
              </li>
            );
          })}
      </ul>
    </section>
  );
}
