import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { accuracyOf, NO_FINDING } from '../../../core/labels/accuracy.ts';
import { agreementOf } from '../../../core/labels/agreement.ts';
import { codebookOf } from '../../../core/labels/codebook.ts';
import { fileAgreement } from '../../../replay/labelling/file-agreement.ts';
import { readLabelFile } from '../../../replay/labelling/label-file.ts';

type Figure = number | null;
const reference = (name: string) => fileURLToPath(new URL(`reference/${name}`, import.meta.url));
const figures: Record<string, { fleiss: Figure; krippendorff: Figure; cohen: Record<string, Figure> }> = JSON.parse(
  fs.readFileSync(reference('figures.json'), 'utf8'),
).figures;
const near = (figure: Figure) => (figure === null ? null : expect.closeTo(figure, 12));

test.each(Object.entries(figures))('the %s table gives what statsmodels and krippendorff give', (name, expected) => {
  const { fleiss, krippendorff, cohen } = fileAgreement(readLabelFile(reference(`${name}.csv`)), codebookOf([]));
  expect({ fleiss, krippendorff }).toEqual({
    fleiss: near(expected.fleiss),
    krippendorff: near(expected.krippendorff),
  });
  expect(cohen.map(({ annotators, kappa }) => [annotators.join(' '), kappa])).toEqual(
    Object.entries(expected.cohen).map(([pair, kappa]) => [pair, near(kappa)]),
  );
});

/** A string for each item, with a letter for each annotator's label and a dot for none. */
const agreementIn = (...items: string[]) =>
  agreementOf(
    items.flatMap((labels, item) =>
      [...labels].flatMap((label, rater) => (label === '.' ? [] : { item: `i${item}`, annotator: `r${rater}`, label })),
    ),
  );

test('missing ratings are explained, and the matrix counts pairs of raters', () => {
  const agreement = agreementIn('aab', 'bbb', 'ab.', '..a');
  expect(agreement).toMatchObject({ items: 4, ratings: 9, compared: 3, fleissOver: { items: 2, raters: 3 } });
  expect(agreement.confusion.counts.flat()).toEqual([1, 3, 3, 3]);
  expect(agreement.notes).toEqual([
    expect.stringMatching(/1 item with only one/),
    expect.stringMatching(/2 items with 3/),
  ]);
});

test.each([
  [[], /Nobody/],
  [['a.', '.b'], /two people/],
  [['aa', 'aa', 'b.'], /single category/],
])('%j has no figure, and says why', (items, reason) => {
  const { fleiss, krippendorff, notes } = agreementIn(...items);
  expect([fleiss, krippendorff]).toEqual([null, null]);
  expect(notes.at(-1)).toMatch(reason);
});

test('the detectors are scored on the patterns that they look for', () => {
  const [loop, aim] = ['progress-check-failure', 'target-grounding-error'];
  const accuracy = accuracyOf(codebookOf([]), [
    { settled: aim, primary: aim },
    { settled: aim, primary: loop },
    { settled: aim, primary: null },
    { settled: 'model-error', primary: null },
  ]);
  expect(accuracy).toMatchObject({ runs: 4, precision: 1 / 2, recall: 1 / 3 });
  expect(accuracy.patterns).toMatchObject([
    { pattern: aim, precision: 1, recall: 1 / 3 },
    { pattern: loop, precision: 0, recall: null },
  ]);
  expect(accuracy.confusion).toMatchObject({ rows: [aim, 'model-error'], columns: [aim, loop, NO_FINDING] });
  expect(accuracy.confusion.counts.flat()).toEqual([1, 1, 1, 0, 0, 1]);
});
