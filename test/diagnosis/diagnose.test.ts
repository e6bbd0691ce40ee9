import { expect, test } from 'vitest';
import { findingSchema } from '../../core/run.ts';
import { readClaim } from '../../diagnosis/claim.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, DONE, node, text } from './built-run.ts';

const banner = node('region', 'Banner', [0, 0, 600, 600]);

function missing(times: number, name = 'Send', ref = 7) {
  const screen = [button(name, 0, 0), banner];
  const run = new BuiltRun(screen);
  for (let n = 0; n < times; n++)
    run
      .ask(`[${ref}] button "${name}"`, call('click', { index: ref }))
      .click(banner, { x: 40, y: 20 })
      .tell('ok')
      .show(screen);
  return run.ask('', DONE);
}

test('a miss that sets off a loop is the primary, and its repeats are merged', () => {
  const { findings } = diagnose(missing(4).end());
  expect(findings.map(({ pattern, step }) => [pattern, step])).toEqual([
    ['target-grounding-error', 1],
    ['state-exposure-gap', 1],
    ['progress-check-failure', 1],
    ['observation-hallucination', 5],
  ]);
  expect(findings[0].message).toMatch(/It happened 3 more times, up to step 4\.$/);
});

test('a loop that was over before a later slip is the primary', () => {
  const [go, send] = [button('Go', 700, 0), button('Send', 0, 0)];
  const run = new BuiltRun([go, send, banner]);
  for (let n = 0; n < 3; n++) run.ask('', call('click', { name: 'Go' })).click(go);
  run
    .ask('', call('scroll'))
    .scroll()
    .show([go, send, banner, text('More')]);
  run.ask('', call('click', { name: 'Send' })).click(banner, { x: 40, y: 20 });
  expect(diagnose(run.end()).findings.map(({ pattern }) => pattern)).toEqual([
    'progress-check-failure',
    'target-grounding-error',
  ]);
});

test('a target holds no ids or counts', () => {
  const target = (name: string, ref: number) => diagnose(missing(1, name, ref).end()).findings[0].target;
  expect(target('Inbox (3)', 7)).toBe(target('Inbox (12)', 41));
});

test("the lab's own replay of inputs is not diagnosed", () => {
  const recording = missing(4).end();
  const events = recording.events.map((event) => (event.type === 'agent.start' ? { ...event, replayer: true } : event));
  expect(diagnose({ ...recording, events })).toEqual({ findings: [], notes: [], notUnderstood: [] });
});

test('survives the loss of any event, of every blob, and of the order', () => {
  const whole = missing(3).end();
  const damaged = [
    ...whole.events.map((lost) => ({ ...whole, events: whole.events.filter((event) => event !== lost) })),
    ...whole.events.map((_, kept) => ({ ...whole, events: whole.events.slice(0, kept) })),
    { ...whole, prompt: () => undefined, tree: () => undefined },
  ];
  for (const recording of damaged) {
    findingSchema.array().parse(diagnose(recording).findings);
    expect(['success', undefined]).toContain(readClaim(recording)?.kind);
  }
  expect(diagnose({ ...whole, events: whole.events.toReversed() })).toEqual(diagnose(whole));
});

test.each([
  'null',
  '[[[]]]',
  '{"action":[null,1,{"":{}}]}',
  '{"index":{},"x":"a","y":null,"selector":"(["}',
  '{"__proto__":{"action":"click"},"constructor":{}}',
  `{"action":"click","deep":${'['.repeat(20_000)}${']'.repeat(20_000)}}`,
  ' '.repeat(200_000) + '{',
  '"'.repeat(200_000),
])('survives odd replies and prompts (%#)', (odd) => {
  const run = new BuiltRun([banner], { tools: [{ name: 'click', parameters: { type: 'object' } }] });
  run
    .ask(odd, call('click', odd))
    .tell(odd)
    .ask(odd, call('click', { index: 1 }))
    .click(banner)
    .ask(odd, { text: odd })
    .print(odd);
  const recording = run.end();
  for (const { message } of diagnose(recording).findings) expect(message.length).toBeLessThan(500);
  expect(readClaim(recording)?.text.length ?? 0).toBeLessThanOrEqual(2000);
});

test('reads each prompt once, and each tree a bounded number of times', () => {
  const recording = missing(1000).end();
  const reads = { prompts: 0, trees: 0 };
  diagnose({
    ...recording,
    prompt: (request) => (reads.prompts++, recording.prompt(request)),
    tree: (snapshot) => (reads.trees++, recording.tree(snapshot)),
  });
  expect(reads.prompts).toBe(1001);
  expect(reads.trees).toBeLessThan(5 * 1001);
});
