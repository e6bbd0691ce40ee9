import type { Finding, Run } from '../../core/run.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { labelText } from './run.ts';

/** How a run's new result differs from its old one, a phrase for each way. */
export function changesOf(before: Run, after: Run): string[] {
  if (before === after) return [];
  const facts: [string, (run: Run) => string][] = [
    ['outcome', ({ outcome, silent }) => (silent ? `${outcome} silently` : outcome)],
    ['label', (run) => labelText(run) || 'none'],
    ['claim', ({ claim }) => claim?.kind ?? 'none'],
    ['steps not understood', ({ notUnderstood }) => String(notUnderstood.length)],
  ];
  const changes = [
    ...facts.flatMap(([name, of]) => (of(before) === of(after) ? [] : `${name}: ${of(before)} → ${of(after)}`)),
    ...(['finding', 'note'] as const).flatMap((kind) => {
      const [old, fresh] = [before[`${kind}s`], after[`${kind}s`]];
      return [
        ...onlyIn(fresh, old).map((what) => `new ${kind}: ${what}`),
        ...onlyIn(old, fresh).map((what) => `dropped ${kind}: ${what}`),
      ];
    }),
  ];
  return changes.length > 0 ? changes : ['only details, such as wording or evidence'];
}

function onlyIn(findings: Finding[], others: Finding[]): string[] {
  const describe = ({ pattern, step }: Finding): string => `${PATTERNS[pattern].name} at step ${step}`;
  const known = new Set(others.map(describe));
  return findings.map(describe).filter((what) => !known.has(what));
}
