import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Trajectory } from '../../core/atif.ts';
import type { Run } from '../../core/run.ts';
import { Catalog } from '../../replay/catalog.ts';
import { Workspace } from '../support/workspace.ts';
import { exported, runsOfEachKind, written } from './atif-runs.ts';
import { bring, png } from './logs.ts';

const space = new Workspace();
let ids: Awaited<ReturnType<typeof runsOfEachKind>>;
beforeAll(async () => void (ids = await runsOfEachKind(space)));
afterAll(() => space.remove());

const read = (file: string): Trajectory => JSON.parse(fs.readFileSync(file, 'utf8'));

function gist({ task, surface, instruction, outcome, silent, steps, modelCalls, checks, claim, ...run }: Run) {
  const actions = run.actions.map(({ type, text }) => [type, text]);
  return { task, surface, instruction, outcome, silent, steps, modelCalls, checks, actions, claim: claim?.text };
}

/** Less the ids of calls, and what only the screen track knew. */
function talk({ steps }: Trajectory) {
  return steps.map(({ source, message, tool_calls: calls, observation, metrics }) => ({
    source,
    message,
    metrics,
    calls: calls?.map((call) => [call.function_name, call.arguments, call.extra]),
    results: observation?.results.map(({ content, extra }) => [content, extra]),
  }));
}

test.each(['conversation', 'odd', 'inputs', 'empty', 'history', 'osworld', 'trace', 'atif'] as const)(
  'the run "%s" comes back from ATIF as it went, and goes out again the same',
  async (kind) => {
    const file = written(space, ids[kind], `${kind}.atif.json`);
    const other = Workspace.forTest();
    const { run, problem } = await bring(other, file);
    expect(problem).toBeUndefined();
    expect(gist(run)).toEqual(gist(new Catalog(space.lab).findRun(ids[kind])));
    expect(talk(read(written(other, run.id, 'again.json')))).toEqual(talk(read(file)));
  },
);

test('a conversation is written once, with each result under its call and what the input hit', () => {
  const { steps, agent } = read(written(space, ids.conversation, 'once.json'));
  expect(steps.map(({ source }) => source).join(' ')).toBe('system user agent user agent user agent');
  expect(steps[2]).toMatchObject({
    step_id: 3,
    message: 'Opening Order 1.1',
    tool_calls: [{ tool_call_id: 'call-1', function_name: 'click', arguments: { index: 1 } }],
    observation: { results: [{ source_call_id: 'call-1', content: 'Clicked Order 1.1' }] },
    extra: { failure_lab: { actions: [{ type: 'click', target: { role: 'link', name: 'Order 1.1' } }] } },
  });
  expect(agent).toMatchObject({ model_name: 'scripted', tool_definitions: [{ function: { name: 'click' } }] });
});

test('the zip carries the pictures there and back', async () => {
  const other = Workspace.forTest();
  const { run } = await bring(other, await exported(space, ids.conversation, 'with.atif.zip'));
  const request = other.events(run, 'model.request')[0]!;
  const parts = other.lab
    .recording('', [])
    .prompt(request)!
    .messages.flatMap(({ parts }) => parts);
  const [image] = parts.filter((part) => part.type === 'image');
  expect(other.lab.blobs.get(image!.blob!)).toEqual(png(200));
  expect(run.video).not.toBeNull();
});

test('an imported run goes through a bundle, and is still known as a log', async () => {
  const { run } = await bring(Workspace.forTest(), await exported(space, ids.osworld, 'log.zip'));
  expect(run).toMatchObject({ steps: 3, origin: { kind: 'bundle' }, converted: { from: 'an OSWorld result' } });
});
