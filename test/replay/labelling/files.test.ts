import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { codebookOf } from '../../../core/labels/codebook.ts';
import { ledgerOf } from '../../../core/labels/ledger.ts';
import { LabelStore } from '../../../recorder/store/labels.ts';
import { exportLabels, type ExportFormat } from '../../../replay/labelling/export.ts';
import { fileAgreement } from '../../../replay/labelling/file-agreement.ts';
import { importLabels } from '../../../replay/labelling/import.ts';
import { decodeLabelFile } from '../../../replay/labelling/label-file.ts';
import { Log } from '../../core/labels/log.ts';
import { Workspace } from '../../support/workspace.ts';

const file = (content: string | Buffer) => decodeLabelFile('in.csv', Buffer.from(content));

function machine(log = new Log()) {
  const { lab } = Workspace.forTest();
  const store = new LabelStore(lab.folder);
  store.append(log.entries);
  const ledger = () => ledgerOf(store.read().entries);
  return {
    store,
    ledger,
    people: (item: string) => ledger().items.get(item)?.people,
    take: (content: string | Buffer) => importLabels(lab, store, [file(content)]),
    give: (format: ExportFormat) => exportLabels(ledger(), format).text,
  };
}

const PLAIN = 'item,annotator,label,step,note\nr1,Ré,state-exposure-gap,2,"“a”, b; c"\nr1,B,none,,\n';
const SEMICOLONS = 'Item;Annotator;Label;Step;Note\r\nr1;Ré;State Exposure Gap;2;"“a”, b; c"\r\nr1;B;NONE;;\r\n';
const TABS = 'RUN\tRater\tPattern\tSTEP\tNote\nr1\tRé\tstate_exposure_gap\t2.0\t“a”, b; c\nr1\tB\tNone\tNA\t\n';

test.each<[string, string | Buffer]>([
  ['commas', PLAIN],
  ['semicolons and a BOM', `\uFEFF${SEMICOLONS}`],
  ['sep=', `sep=;\r\n${SEMICOLONS}`],
  ['title and blank rows', `Pilot, "round 1;;;;\r\n;;;;\r\n\r\n${SEMICOLONS};;;;\r\n\r\n`],
  ['Windows-1252', iconv.encode(SEMICOLONS, 'windows-1252')],
  ['tabs in UTF-16', iconv.encode(TABS, 'utf-16le', { addBOM: true })],
  ['big-endian UTF-16', iconv.encode(TABS, 'utf-16be', { addBOM: true })],
  ['CR line ends', PLAIN.replaceAll('\n', '\r')],
  ['two files joined', PLAIN + PLAIN.replaceAll('\n', '\r\n')],
  [
    'JSONL rows',
    '{"item":"r1","annotator":"Ré","label":"State exposure gap","step":2,"note":"“a”, b; c"}\n{"item":"r1","annotator":"B","label":"none"}',
  ],
])('a file with %s reads the same, and adds nothing the second time', (_name, content) => {
  const lab = machine();
  expect(lab.take(content).added).toBe(2);
  expect(lab.people('r1')?.sort((a, b) => a.annotator.localeCompare(b.annotator))).toMatchObject([
    { annotator: 'B', primary: 'none', step: null, note: '' },
    { annotator: 'Ré', primary: 'state-exposure-gap', step: 2, note: '“a”, b; c' },
  ]);
  expect(lab.take(PLAIN).added).toBe(0);
  expect(fileAgreement(file(content), codebookOf([]))).toMatchObject({ items: 1, ratings: 2, fleiss: -1 });
});

test('each bad row is named by its line, and none of the file is imported', () => {
  const lab = machine();
  const rows = [
    'r1,A,none,,"two\nlines"',
    'r2,A,nonsense',
    'r3,,none',
    'r4,A,none,x',
    'r1,a,environment',
    'r5,A,none,,a,b',
  ];
  const take = () => lab.take(`Title\nitem,annotator,label,step,note\n${rows.join('\n')}\nr6,A,"none\n`);
  expect(take).toThrow(
    /^in.csv:5: "nonsense".*\nin.csv:6: .*no annotator.*\nin.csv:7: "x".*\nin.csv:8: .*line 3.*\nin.csv:9: .*more cells.*\nin.csv:10: A quote.*\nNothing/,
  );
  expect(lab.store.read().entries).toEqual([]);
});

test.each<[string | Buffer, RegExp]>([
  ['', /is empty/],
  ['item,annotator,label\n', /no ratings/],
  ['\nitem,first,second\nr1,a,b\n', /in.csv:2: There is no annotator or label column/],
  ['item,annotator,label,Label\n', /two label columns/],
  ['PK\x03\x04', /workbook/],
  [
    Buffer.concat([Buffer.from('item,annotator,label\nr1,Ré,a\nr1,B,'), Buffer.of(0xff)]),
    /in.csv:3: this is not UTF-8/,
  ],
  ['{"format":2}', /in.csv:1: it has format 2/],
])('%j is refused with its cause', (content, cause) => {
  expect(() => fileAgreement(file(content), codebookOf([]))).toThrow(cause);
});

function busyLog() {
  const log = new Log();
  const notes = ['=1+1', "'=kept", '@a', '-1', '\t+x', 'a;=b', ' "q",\r\nr\n\rs ', '日本語 🙂'];
  notes.forEach((note, step) =>
    log.label('=A', `r${step}`, 'none', { note, step, secondary: ['environment', 'model-error'] }),
  );
  log.label('B', 'r0', 'environment', { blind: true });
  log.add('C', { type: 'settle', item: 'r0', primary: 'none' });
  log.add('judge', { type: 'label', item: 'r0', primary: 'none', confidence: 0.5 }, 'model');
  return log;
}

test('no exported cell can be a formula, and a round trip gives the same entries and text', () => {
  const [here, there] = [machine(busyLog()), machine()];
  const csv = here.give('csv');
  for (const cell of Papa.parse<string[]>(csv).data.flat()) expect(cell).not.toMatch(/^\s*[=+\-@]|;=/);
  there.take(csv);
  expect(there.give('csv')).toBe(csv);
  expect(there.store.read().entries).toEqual(here.store.read().entries);
  expect(here.take(csv)).toMatchObject({ added: 0, known: 11 });
  expect(fileAgreement(file(csv), codebookOf([]))).toMatchObject({ ratings: 9, annotators: ['=A', 'B'] });
});

test('an exported row that was edited is a correction, and an old export brings nothing back', () => {
  const lab = machine(busyLog());
  const csv = lab.give('csv');
  const edited = csv.replace('r0,B,environment', 'r0,B,Model Error');
  expect([lab.take(edited).added, lab.take(edited).added]).toEqual([1, 0]);
  expect(lab.take(csv)).toMatchObject({
    added: 0,
    notes: [expect.stringMatching(/1 label that the annotator has since/)],
  });
  expect(lab.people('r0')?.at(-1)).toMatchObject({ annotator: 'B', primary: 'model-error' });
});

test('two machines that swap JSONL end with the same history, studies and codebook', () => {
  const log = busyLog();
  const [here, there] = [machine(log), machine(log)];
  const author = { annotator: 'B', kind: 'person' } as const;
  here.store.record(author, { type: 'study', study: 'pilot', items: ['r0'] });
  here.store.record(author, { type: 'undo', undoes: log.entries[8]!.id });
  there.store.record(author, { type: 'define', code: 'slow', name: 'Slow', definition: '' });
  there.store.record(author, { type: 'label', item: 'r1', primary: 'slow' });
  expect([here.take(there.give('jsonl')).added, there.take(here.give('jsonl')).added]).toEqual([2, 2]);
  expect(here.ledger()).toEqual(there.ledger());
  expect(here.ledger().entries).toHaveLength(15);
});
