import { expect, test } from 'vitest';
import { answer, bodyOf, CASES, chatReply, gemini } from '../../recorder/taps/model/wires.ts';
import { contentOf, recorded, saying } from './rig.ts';

const form = (field: number, button: number) => `[${field}]<input type=text />\n*[${button}]<button />\n\tSend`;
const acting = (field: number, button: number) => ({
  text: `Element 12 is it.\n\`\`\`json\n{"action": [{"input": {"index": ${field}, "text": "12"}}]}\n\`\`\``,
  args: `{"index":${button},"x":12,"count":345,"text":"345"}`,
});

async function replayed(was: string, now: string, reply: unknown) {
  const { source, replay } = await recorded((_, response) => response.end(chatReply(JSON.stringify(reply))));
  await contentOf(source.post(saying(was)));
  const { post, events } = await replay();
  return { reply: JSON.parse(await contentOf(post(saying(now)))), events };
}

test.each(CASES)('ids swap in $dialect, streamed $stream, and nothing else does', async ({ wire, stream }) => {
  const { source, replay } = await recorded((_, response) => answer(response, wire, stream, acting(12, 345)));
  await wire.ask(source.tap.env, stream, form(12, 345));
  const { tap, events, lab } = await replay();
  expect(await wire.ask(tap.env, stream, form(345, 12))).toEqual(acting(345, 12));
  expect(events('replay.mapping')).toMatchObject([
    { step: 1, from: '12', to: '345', element: 'input "type=text"' },
    { step: 1, from: '345', to: '12', element: 'button "Send"' },
  ]);
  expect(events('replay.divergence')).toEqual([]);
  const served = lab.blobs.get(events('model.response')[0]!.body!)!.toString();
  if (!stream) expect(served).toBe(bodyOf(wire, stream, acting(345, 12)));
});

test("ids are mapped in Gemini's stream as a JSON array", async () => {
  const { source, replay } = await recorded((_, response) =>
    response.end(JSON.stringify(gemini.events(acting(12, 345)), null, 1)),
  );
  const ask = async ({ post }: typeof source, text: string) =>
    (await post({ contents: [{ parts: [{ text }] }] }, '/models/m:streamGenerateContent')).json();
  await ask(source, form(12, 345));
  const run = await replay();
  await ask(run, form(7, 8));
  const { text, toolCalls } = run.events('model.response')[0]!.reply!;
  expect({ text, args: JSON.stringify(JSON.parse(toolCalls[0]!.arguments)) }).toEqual(acting(7, 8));
});

const NOTATIONS: [string, (a: string, b: string) => [string, unknown], string[], string[]][] = [
  [
    'browser-use',
    (a, b) => [
      `|scroll element[${a}]<div /> (0.0 pages above, 2.1 pages below)\n\t|SHADOW(open)|*[${b}]<input name=q />`,
      { action: [{ scroll: { index: +a, pages: 3 } }, { input: { index: +b } }, { done: { data: { index: 3 } } }] },
    ],
    ['3', '5'],
    ['5', '3'],
  ],
  [
    "browser-use's tabs",
    (tab, element) => [
      `Tab ${tab}: http://127.0.0.1:${element}/ - Chat\n[${element}]<a />\n\tHome`,
      { action: [{ switch: { tab_id: tab } }, { click: { index: +element } }] },
    ],
    ['1234', '1234'],
    ['0F9A', '77'],
  ],
  [
    'Stagehand',
    (a, b) => [
      `Accessibility Tree: \n[0-1] RootWebArea: Chat\n  [${a}] textbox: Message\n  [${b}] scrollable, div`,
      [
        { elementId: a, method: 'fill', arguments: ['0-12'] },
        { elementId: a, method: 'dragAndDrop', arguments: [b], score: '0-12', url: b },
      ],
    ],
    ['0-12', '0-13'],
    ['0-13', '1-120'],
  ],
  [
    'Playwright MCP',
    (a, b) => [
      `- generic [active] [ref=e1]:\n  - textbox "To" [ref=${a}]: Ann\n  - button "Send" [ref=${b}] [cursor=pointer]`,
      { fields: [{ ref: a, value: 'e12' }], startTarget: b, command: `fill @${a} "see @e12" && click @${b}` },
    ],
    ['e12', 'e13'],
    ['e2', 'e12'],
  ],
  [
    'Chrome DevTools MCP',
    (a, b) => [`uid=${a} textbox "To" focused\n  uid=${b} button "Send"`, { from_uid: a, to_uid: b, value: '1_3' }],
    ['1_3', '1_4'],
    ['2_30', '1_3'],
  ],
];

test.each(NOTATIONS)('the ids of %s are mapped', async (_, make, [a, b], [c, d]) => {
  const [[was, reply], [now, mapped]] = [make(a!, b!), make(c!, d!)];
  const run = await replayed(was, now, reply);
  expect(run.reply).toEqual(mapped);
  expect([run.events('replay.mapping').length, run.events('replay.divergence')]).toEqual([2, []]);
});

test('twins are told apart by position, or by their row when one has come or gone', async () => {
  const rows = (first: number, ...names: string[]) =>
    names.map((name, at) => `[0-${first + 2 * at}] cell: ${name}\n[0-${first + 2 * at + 1}] button: Delete`).join('\n');
  const after = async (now: string) =>
    (await replayed(rows(1, 'Ann', 'Bo'), now, { elementId: '0-4' })).reply.elementId;
  expect(await after(rows(11, 'Ann', 'Bo'))).toBe('0-14');
  expect(await after(rows(11, 'Cy', 'Ann', 'Bo'))).toBe('0-16');
  expect(await after(rows(11, 'Ann'))).toBe('0-4');
});

test('an element is the same whatever its state, and times in names are not confused', async () => {
  const was = '[1]<input name=q value=a b />\n[2]<button />\n\t9:00\n[3]<button />\n\t9:30';
  const now = '[7]<input name=q />\n[8]<button />\n\t9:30\n[9]<button />\n\t9:00';
  expect((await replayed(was, now, [{ index: 1 }, { index: 3 }])).reply).toEqual([{ index: 7 }, { index: 8 }]);
});

test('an id with no counterpart stays, and is a divergence', async () => {
  const run = await replayed('[4]<button />\n\tSend', '[4]<button />\n\tDelete\n[9]<a />', [
    { index: 4 },
    { index: 9 },
  ]);
  expect([run.reply, run.events('replay.mapping')]).toEqual([[{ index: 4 }, { index: 9 }], []]);
  expect(run.events('replay.divergence').slice(1)).toMatchObject([
    { step: 1, message: expect.stringMatching(/names 4, button "Send".*now means button "Delete"/) },
    { step: 1, message: expect.stringContaining('names 9, which its own prompt did not list') },
  ]);
});

test('an id means what the latest screen says, and not an earlier one or an example', async () => {
  const prompt = (latest: string) => ({
    messages: [
      { role: 'system', content: 'For example:\n[3]<button />\n\tSend' },
      { role: 'user', content: '[3]<a />\n\tHome' },
      { role: 'user', content: latest },
    ],
  });
  const { source, replay } = await recorded((_, response) => response.end(chatReply('{"index":3}')));
  await contentOf(source.post(prompt(form(2, 3))));
  expect(await contentOf((await replay()).post(prompt(form(8, 9))))).toBe('{"index":9}');
});

test("the reference agent's elements are known by role and quoted name alone", async () => {
  const [was, now] = ['[1] button "Say \\"hi\\"" disabled', '[1] link "Home"\n[2] button "Say \\"hi\\"" focused'];
  expect((await replayed(was, now, { index: 1 })).reply).toEqual({ index: 2 });
});
