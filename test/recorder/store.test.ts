import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { ofType } from '../../core/events.ts';
import { thisProcess } from '../../recorder/process/owner.ts';
import { Secrets } from '../../recorder/secrets.ts';
import { newId, type Lab } from '../../recorder/store/lab.ts';
import { tapOutput } from '../../recorder/taps/output-tap.ts';
import { Catalog } from '../../replay/catalog.ts';
import { Workspace } from '../support/workspace.ts';

function openRun(lab: Lab, owner = thisProcess()) {
  const task = { id: 'sample', surface: 'web', instruction: 'Go.', start: { url: 'http://127.0.0.1/' }, oracle: [] };
  const setting = { seed: 1, mode: 'live', source: null, campaign: null, agent: null, timeoutMs: 1000, versions: {} };
  return lab.createRun({ format: 1, id: newId(), task, taskFile: '/task.yaml', instruction: 'Go.', ...setting, owner });
}

const filesIn = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => path.join(folder, String(name)))
    .filter((file) => fs.statSync(file).isFile());

describe('blobs', () => {
  test('come back as they went in, under the hash of their content', () => {
    const { blobs } = Workspace.forTest().lab;
    for (const content of ['', 'é', randomBytes(50_000), 'a'.repeat(300_000), randomBytes(2_500_000).toString('hex')]) {
      const id = blobs.put(content);
      expect(id).toBe(createHash('sha256').update(content).digest('hex'));
      expect(blobs.get(id)?.equals(Buffer.from(content))).toBe(true);
    }
  });

  test('prompts that repeat their history take space in line with their number', () => {
    const bytesFor = (steps: number) => {
      const { lab } = Workspace.forTest();
      let history = '';
      for (let step = 0; step < steps; step++) {
        history += Array.from({ length: 30 }, (_, line) =>
          createHash('sha256').update(`${step} ${line}`).digest('hex'),
        ).join();
        lab.blobs.put(`Step ${step}: ${history}`);
      }
      return filesIn(lab.folder).reduce((sum, file) => sum + fs.statSync(file).size, 0);
    };
    // Whole copies would take 16 times as much.
    expect(bytesFor(200) / bytesFor(50)).toBeLessThan(5);
  });

  test('a damaged one reads as missing, and an id is never a path', () => {
    const { lab } = Workspace.forTest();
    const id = lab.blobs.put('x');
    fs.writeFileSync(filesIn(lab.folder)[0], 'Ry');
    expect([lab.blobs.get(id), lab.blobs.get('../../etc')]).toEqual([undefined, undefined]);
  });
});

describe('runs', () => {
  test('one whose lab is gone opens as interrupted, less its half-written line', () => {
    const { lab } = Workspace.forTest();
    const writer = openRun(lab, { ...thisProcess(), started: 'another time' });
    writer.emit({ type: 'agent.note', text: 'kept' });
    fs.appendFileSync(path.join(writer.folder, 'events.jsonl'), 'rubbish\n{"id":3,"t":9,"type":"agent.no');
    expect(new Catalog(lab).run(writer.manifest.id)).toMatchObject({
      outcome: 'interrupted',
      warnings: ['Missing an event: line 2 of events.jsonl is damaged'],
    });
    expect(ofType(lab.events(writer.manifest.id), 'agent.note')).toMatchObject([{ text: 'kept' }]);
  });

  test('a newer or damaged one is named, and hides no other', () => {
    const { lab } = Workspace.forTest();
    const [, newer, damaged] = [1, 2, 3].map(() => openRun(lab, { ...thisProcess(), started: 'another time' }));
    fs.writeFileSync(path.join(newer.folder, 'run.json'), '{ "format": 2 }');
    fs.writeFileSync(path.join(damaged.folder, 'run.json'), '{ "form');
    const { items, problems } = new Catalog(lab).runs();
    expect(items).toHaveLength(1);
    const runs = [damaged.manifest.id, items[0].id];
    lab.saveCampaign({
      format: 1,
      id: 'c',
      createdAt: items[0].createdAt,
      mode: 'live',
      source: null,
      tasks: [],
      runs,
      owner: thisProcess(),
      ended: true,
    });
    expect(new Catalog(lab).campaign('c')).toMatchObject({ planned: 2, runs: items });
    expect(problems).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/has format 2, .* Update it/),
        expect.stringMatching(/run.json is damaged/),
      ]),
    );
  });
});

describe("an agent's output", () => {
  async function tapped(chunks: string[]) {
    const writer = openRun(Workspace.forTest().lab);
    const stream = new PassThrough();
    const done = tapOutput(stream, 'stdout', writer, new Secrets({ MY_API_KEY: 'sk-0123456789abcdef' }));
    for (const chunk of chunks) await new Promise((resolve) => stream.write(chunk, () => setImmediate(resolve)));
    stream.end();
    await done;
    return {
      text: ofType(writer.events, 'agent.output')
        .map(({ text }) => text)
        .join(''),
      missing: ofType(writer.events, 'capture.missing'),
    };
  }

  test('loses a key that comes in two writes', async () => {
    expect((await tapped(['using sk-01234', '56789abcdef, as asked; sk-'])).text).toBe(
      'using {env:MY_API_KEY}, as asked; sk-',
    );
  });

  test('keeps the start and the end of a flood, and says so', async () => {
    const { text, missing } = await tapped(['first', ...Array(100).fill('x'.repeat(100_000)), 'Traceback']);
    expect([text.slice(0, 6), text.slice(-10), missing.length]).toEqual(['firstx', 'xTraceback', 1]);
    expect(text.length).toBeLessThan(4.5e6);
  });
});
