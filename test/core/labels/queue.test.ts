import { expect, test } from 'vitest';
import { entriesFor } from '../../../core/labels/blind.ts';
import { disputes, progressOf, queueOf } from '../../../core/labels/queue.ts';
import { Log } from './log.ts';

function pilot() {
  const log = new Log();
  log.add('A', { type: 'study', study: 'pilot', items: ['r1', 'r2', 'r3'], raters: 3 });
  for (const annotator of ['A', 'B', 'C']) log.label(annotator, 'r1', annotator === 'C' ? 'none' : 'environment');
  log.label('A', 'r2', 'none', { note: 'private' });
  log.label('B', 'r2', 'environment');
  log.add('D', { type: 'skip', item: 'r3' });
  return log;
}

test('a queue holds the runs that still want a rater, and a dispute waits for all of them', () => {
  const log = pilot();
  const [study] = log.ledger.studies;
  expect(queueOf(log.ledger, study!, 'd')).toEqual([
    { item: 'r2', state: 'waiting' },
    { item: 'r3', state: 'skipped' },
  ]);
  expect(progressOf(log.ledger, study!)).toMatchObject({ ratings: 5, needed: 9, complete: 1, disputed: 1, settled: 0 });
  log.add('B', { type: 'study', study: 'PILOT', closed: true });
  expect(disputes(log.ledger)).toEqual(['r1', 'r2']);
});

test("others' labels, a model's too, are withheld until the reader has given one", () => {
  const log = pilot();
  log.add('judge', { type: 'label', item: 'r2', primary: 'model-error' }, 'model');
  const seen = (blind: boolean) => JSON.stringify(entriesFor(log.ledger, 'D', blind));
  expect(seen(true)).not.toMatch(/none|environment|model-error|private/);
  expect(seen(false)).toMatch(/environment/);
  expect(seen(false)).not.toMatch(/model-error|private/);
  log.label('D', 'r2', 'none');
  expect(seen(true)).toMatch(/private.*model-error/);
});
