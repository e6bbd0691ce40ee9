import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { fileNameOf, LabelStore } from '../../recorder/store/labels.ts';
import { Log } from '../core/labels/log.ts';
import { Workspace } from '../support/workspace.ts';

const person = (annotator: string) => ({ annotator, kind: 'person' }) as const;
const label = (item: string) => ({ type: 'label', item, primary: 'none' }) as const;
const itemsIn = (store: LabelStore) =>
  store
    .read()
    .entries.map((entry) => 'item' in entry && entry.item)
    .sort();
const newStore = () => new LabelStore(Workspace.forTest().lab.folder);

test('any name gives a file name of its own that every system takes', () => {
  const names = ['../up', 'CON', 'a/b', 'a b', 'a.b', '甲', '乙', 'é', 'e', 'x'.repeat(200), '.', '-rf'];
  const files = [...names.map((name) => fileNameOf(person(name))), fileNameOf({ annotator: 'e', kind: 'model' })];
  expect(new Set(files).size).toBe(files.length);
  for (const file of files) expect(file).toMatch(/^[a-z0-9][a-z0-9-]{0,60}\.jsonl$/);
  expect(fileNameOf(person('É'))).toBe(fileNameOf(person('e\u0301')));
});

test('a torn line, or one from a newer version, loses nothing else', () => {
  const store = newStore();
  store.record(person('A'), label('r1'));
  const file = path.join(store.folder, fileNameOf(person('A')));
  fs.appendFileSync(file, '{"format":1,"id":"cut o');
  expect(store.read().problems).toEqual([]);
  store.record(person('A'), label('r2'));
  fs.appendFileSync(file, '{"format":2}\n');
  expect(itemsIn(store)).toEqual(['r1', 'r2']);
  expect(store.read().problems).toEqual([expect.stringContaining(`${file}:2`), expect.stringMatching(/:4 .*Update/)]);
});

test('an entry counts once, however often it is stored or copied in', () => {
  const [here, there] = [newStore(), newStore()];
  const shared = here.record(person('A'), label('r1'));
  expect(here.append([shared])).toEqual([]);
  there.append([shared]);
  there.record(person('A'), label('r2'));
  here.record(person('A'), label('r3'));
  fs.cpSync(there.folder, path.join(here.folder, 'laptop'), { recursive: true });
  expect(itemsIn(here)).toEqual(['r1', 'r2', 'r3']);
});

test("git merges one person's labels from two branches", () => {
  const store = newStore();
  store.record(person('A'), label('r1'));
  const settings = ['user.name=A', 'user.email=a@example.com', 'commit.gpgsign=false'].flatMap((each) => ['-c', each]);
  const git = (...args: string[]) => execFileSync('git', [...settings, ...args], { cwd: store.folder, stdio: 'pipe' });
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'r1');
  git('branch', 'laptop');
  store.record(person('A'), label('r2'));
  git('commit', '-am', 'r2');
  git('checkout', 'laptop');
  store.record(person('A'), label('r3'));
  git('commit', '-am', 'r3');
  git('merge', '--no-edit', 'main');
  expect(itemsIn(store)).toEqual(['r1', 'r2', 'r3']);
  expect(store.read().problems).toEqual([]);
});

test("when one annotator's file cannot be written, the others are left as they were", () => {
  const store = newStore();
  store.record(person('A'), label('r1'));
  fs.mkdirSync(path.join(store.folder, fileNameOf(person('B'))));
  const log = new Log();
  expect(() => store.append([log.label('A', 'r2', 'none'), log.label('B', 'r2', 'none')])).toThrow(/Cannot write/);
  expect(itemsIn(store)).toEqual(['r1']);
});
