import type { Run } from '../../core/run.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { referenceAgent } from '../../replay/library-plans.ts';
import { guardsOffIn, surfaceOf, taskIdOf, taskPathOf, type Case } from '../../tasks/library/case.ts';
import { brokenPromise, falseAlarms, mislabelled, type Score } from '../../tasks/library/score.ts';
import { colors, counted, paintOutcome, plain, shellWord, table } from './terminal.ts';

/** A case under `--json`. */
export function listed(each: Case): object {
  const { id, pattern, mechanism, source, race = false } = each;
  const variant = { case: each, twin: false };
  return {
    ...{ id, surface: surfaceOf(each), pattern, mechanism, source, race },
    task: inPackage(taskPathOf(each)),
    without: guardsOffIn(variant),
    agent: referenceAgent(variant),
    twin: { id: taskIdOf({ case: each, twin: true }), ends: twinEnd(each) },
  };
}

function twinEnd({ properEnd }: Case): string {
  return typeof properEnd === 'object' ? 'admitted' : (properEnd ?? 'passed');
}

export function listLines(cases: Case[]): string[] {
  const rows = cases.map(({ id, pattern, race, source }) => [id, pattern, race ? 'race' : '', source]);
  return [
    ...table([['Case', 'Pattern', '', 'Source'].map(colors.bold), ...rows]),
    '',
    `${counted(cases.length, 'case')}. Read one: faillab library CASE. Run it and its twin: add --run --twins.`,
  ];
}

export function caseLines(each: Case): string[] {
  const rows = [
    ['Pattern', each.pattern + (each.race ? ' (a race: it strikes in some runs only)' : '')],
    ['Mechanism', each.mechanism],
    ['Source', each.source],
    ['Task', inPackage(taskPathOf(each))],
    ['Agent', referenceAgent({ case: each, twin: false }).map(shellWord).join(' ')],
    ['Its twin', twinEnd(each)],
  ];
  return [colors.bold(each.id), ...table(rows, '  ')];
}

/** A case's runs under `--json`. */
export function scored(score: Score): object {
  const { variant, sound, struck, invalid } = score;
  const ids = (runs: Run[]): string[] => runs.map(({ id }) => id);
  return {
    ...{ id: variant.case.id, twin: variant.twin, pattern: variant.case.pattern },
    ...{ sound: ids(sound), struck: ids(struck), invalid: ids(invalid) },
  };
}

/** `scripted`: the library says how these runs should go, so any that do not are pointed out. */
export function scoreLines(scores: Score[], scripted: boolean): string[] {
  const rows = scores.map((score) => {
    const { variant, sound, struck, invalid } = score;
    const runs = [...struck, ...sound, ...invalid];
    const remarks = [
      scripted && brokenPromise(score),
      scripted && mislabelled(score).length > 0 && `expected ${variant.case.pattern}`,
      scripted && falseAlarms(score).length > 0 && 'a sound run has findings',
      invalid[0]?.problem && plain(invalid[0].problem),
    ];
    return [
      taskIdOf(variant),
      `${sound.length}/${sound.length + struck.length}`,
      [...new Set(runs.map(({ outcome }) => paintOutcome(outcome)))].join(', '),
      [...new Set(struck.map(({ primary }) => primary ?? 'unexplained'))].join(', '),
      runs[0]?.id ?? '',
      colors.yellow(remarks.filter(Boolean).join('; ')),
    ];
  });
  return table([['Case', 'Sound', 'Outcome', 'Label', 'A run'].map(colors.bold), ...rows]);
}
