import fs from 'node:fs';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import type { NewEvent } from '../../../core/events.ts';
import { withoutFlags } from '../../../core/export.ts';
import type { Manifest } from '../../../core/run.ts';
import { Source } from '../../../replay/export/playwright/source.ts';
import { storeMiss } from '../../cli/stored-slips.ts';
import { judged, storeRun } from '../../server/stored-runs.ts';
import { Workspace } from '../../support/workspace.ts';
import { filesIn, servedTask, storedFailure } from '../bundle/rig.ts';
import { exported } from './exported.ts';

const TEXTS = [
  '@someone #12 org/repo#3 https://example.invalid www.example.invalid a@example.invalid :smile: $x$',
  '[a](b) ![c](d) <img src=x> <!-- &amp; **e** ~~f~~ [^1] | g |',
  '` `` ``` ````',
  '```\n# heading\n\n~~~\n- [ ] box\r\r> quote\u2028next\n\n    indented',
  '\\` ${globalThis.x = 1} */ \'" \\',
  '\u202e\u0000\u001b[31m\ud800 </script>',
].map((text) => `MARK${text}MARK`);

/** A run in which every text that comes from outside is this one. */
function storeSaying(workspace: Workspace, text: string, times = 1, settings: Partial<Manifest> = {}) {
  const many = <T>(item: T) => Array<T>(times).fill(item);
  const target = { role: text, name: text, box: { x: 0, y: 0, width: 9, height: 9 }, path: [text] };
  const typing = many(0).flatMap((_, at): NewEvent[] => [
    { type: 'input', window: 'w1', via: 'script', input: { kind: 'fill', value: text } },
    { type: 'hit', input: at * 3 + 2, target },
    { type: 'input', window: 'w1', via: 'device', input: { kind: 'navigate', url: text } },
  ]);
  const events: NewEvent[] = [
    { type: 'agent.start' },
    ...typing,
    { type: 'dialog', window: 'w1', change: 'open', kind: text, message: text },
    { type: 'agent.claim', success: true, text },
    ...many<NewEvent>({ type: 'capture.missing', what: text, reason: text }),
    { type: 'agent.exit', code: 0, signal: null },
    { type: 'oracle', passed: false, checks: many({ check: text, ok: false, saw: text, state: '' }) },
  ];
  const start = { url: `http://127.0.0.1/${text}`, script: text };
  return storeRun(workspace.lab, text, events, {
    task: { id: text, surface: 'web', instruction: text, start, oracle: [{ any: [{ text }, { js: text }] }] },
    taskFile: workspace.write('task/task.yaml', ''),
    instruction: text,
    agent: { command: [text], cwd: '.' },
    versions: { [text]: text },
    ...settings,
  });
}

interface Node {
  type: string;
  value?: string;
  children?: Node[];
}

function nodesOf(markdown: string) {
  const within = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(within)];
  return within(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

function expectOnlyInCode(markdown: string) {
  const nodes = nodesOf(markdown);
  const own = ['root', 'heading', 'paragraph', 'strong', 'list', 'listItem', 'text', 'code', 'inlineCode'];
  expect(nodes.filter(({ type }) => !own.includes(type))).toEqual([]);
  const prose = nodes.flatMap(({ type, value }) => (type === 'text' ? [value] : [])).join('\n');
  expect(prose).not.toMatch(/MARK|[@#`$]/);
  expect(nodes.filter(({ value }) => value?.includes('MARK')).length).toBeGreaterThan(8);
  const headings = nodes.flatMap(({ type, children }) => (type === 'heading' ? children![0]!.value : []));
  expect(headings).toEqual(['Expected', 'What happened', 'How often', 'Label', 'Steps', 'Replay it', 'Versions']);
}

test.each(TEXTS)('in an issue, %j is only ever code', async (text) => {
  const workspace = Workspace.forTest();
  const issue = await exported(workspace, storeSaying(workspace, text), "a `b` $(c) '.md");
  expectOnlyInCode(issue.text());
  expect(issue.text()).toContain('faillab import run.zip\n');
});

test("a huge run fits GitHub's limit, and keeps every section", async () => {
  const workspace = Workspace.forTest();
  const text = (await exported(workspace, storeSaying(workspace, `MARK${'語\u0001`'.repeat(400)}`, 60), 'a.md')).text();
  expect(Buffer.byteLength(text)).toBeLessThan(65_536);
  expect(text).toMatch(/\d+ actions left out/);
  expectOnlyInCode(text);
});

test('the steps are those of the minimised run, which keeps the label of its source', async () => {
  const workspace = Workspace.forTest();
  const from = storeMiss(workspace.lab);
  const [finding] = workspace.lab.manifest(from)!.result!.findings;
  const input = { kind: 'key', phase: 'down', key: 'Escape' } as const;
  const [start, ...end] = judged(false);
  const minimized = { from, before: 9, about: [1], finding: { ...finding!, run: from } };
  const short = storeRun(workspace.lab, 'send', [start!, { type: 'input', via: 'device', input }, ...end], {
    minimized,
    taskFile: workspace.write('task/task.yaml', ''),
  });
  const source = workspace.lab.manifest(from)!;
  workspace.lab.saveManifest({ ...source, taskFile: workspace.write('task/task.yaml', '') });
  for (const id of [from, short]) {
    const text = (await exported(workspace, id, 'a.md')).text();
    expect(text).toContain('**Target Grounding Error** at step 1');
    expect(text).toContain('It came back while it was minimised.');
    expect(text).toMatch(/Minimised from 9 actions to 1\.[^]*```text\n1\. key Escape +<-- goes wrong here\n```/);
    expect(text).toContain(`faillab replay ${short} --mode actions`);
  }
});

test.each([
  [{ url: 'http://localhost:3000/' }, ['http://localhost:3000/'], true],
  [{ url: 'http://localhost:3000/' }, [], false],
  [{ serve: './site' }, ['http://127.0.0.1:4173/', 'http://127.0.0.1:4173/a.js'], false],
  [{ serve: './site' }, ['http://127.0.0.1:4173/', 'https://api.example.invalid/buy'], true],
])('a run that starts at %j and asked for %j is replayed without its site: %j', async (start, urls, offline) => {
  const workspace = Workspace.forTest();
  const events = urls.map((url): NewEvent => ({ type: 'network', method: 'GET', url, kind: 'Fetch', durationMs: 1 }));
  const id = storedFailure(workspace, events, servedTask(workspace, { start }));
  const flag = offline ? ' --network recorded' : '';
  expect((await exported(workspace, id, 'a.md')).text()).toContain(`replay ${id} --mode actions${flag} --trust\n`);
  const files = await filesIn((await exported(workspace, id, 'a.zip')).file);
  expect(String(files.get('README.md'))).toContain(`replay ${id}${flag}\n`);
});

test('the app is told what the CLI is, less the flags', () => {
  expect(withoutFlags('Allow 1.2MB (--max-size 1.2MB), or leave them out (--no-pixels) (2).')).toBe(
    'Allow 1.2MB, or leave them out (2).',
  );
});

test.each(TEXTS)('in a Playwright test, %j is only ever a string or a comment', async (text) => {
  // oxlint-disable-next-line no-eval -- the text is a literal of our own making
  for (const lines of [false, true]) expect((0, eval)(new Source().text(text, { lines }))).toBe(text);
  const workspace = Workspace.forTest();
  const shapeOf = async (said: string) => {
    const spec = await exported(workspace, storeSaying(workspace, said), 'a.spec.ts');
    const { code } = transformSync(spec.text(), {
      loader: 'ts',
      minifyWhitespace: true,
      supported: { 'template-literal': false },
    });
    return code.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, 'TEXT').replace(/await pause\(\d+\);|\d+/g, '');
  };
  const body = (code: string) => /test\(TEXT,.*?toBe\(true\)\}\);/.exec(code)![0];
  expect(body(await shapeOf(text))).toBe(body(await shapeOf('plain')));
});

test("of another tool's log, the test opens the page that was on show and uses whole calls", async () => {
  const workspace = Workspace.forTest();
  const target = { role: 'textbox', name: 'City', box: { x: 0, y: 0, width: 9, height: 9 } };
  const events: NewEvent[] = [
    { type: 'agent.start' },
    { type: 'snapshot', location: 'http://127.0.0.1/form', title: '', viewport: { width: 800, height: 600 } },
    { type: 'input', via: 'script', input: { kind: 'fill', value: 'Oslo' } },
    { type: 'hit', input: 3, target },
    { type: 'input', via: 'script', input: { kind: 'activate' } },
  ];
  const converted = { from: 'a Playwright trace', agent: 'Playwright' };
  const id = storeRun(workspace.lab, 'log', events, {
    task: { id: 'log', surface: 'web', instruction: 'Do.', start: { url: 'about:blank' }, oracle: [] },
    taskFile: workspace.write('task/task.yaml', ''),
    converted,
  });
  const { text, notes } = await exported(workspace, id, 'a.spec.ts');
  expect(text()).toContain("await page.goto('http://127.0.0.1/form');");
  expect(text()).toContain("await page.getByRole('textbox', { name: 'City' }).first().fill('Oslo');");
  expect(text()).toContain('test.skip(true');
  expect(notes.join()).toMatch(/no oracle.*too little to do 1 action/);
  expect((await exported(workspace, id, 'a.md')).text()).not.toContain('faillab replay');
});

test('a secret comes from its variable, in the encodings that it had', () => {
  const source = new Source();
  expect(source.text('{secret:PIN}')).toBe("secret('PIN')");
  expect(source.text('/?a=`{secret:KEY|url}&b')).toBe("`/?a=\\`${secret('KEY', 'url')}&b`");
  expect([...source.secrets]).toEqual(['PIN', 'KEY']);
});

test('a format that cannot be made of a run says why, and writes nothing', async () => {
  const workspace = Workspace.forTest();
  const taskFile = workspace.write('task/task.yaml', '');
  const empty = storeRun(workspace.lab, 'empty', judged(false), { taskFile });
  const task = {
    id: 'a',
    surface: 'desktop',
    instruction: 'Do.',
    start: { command: 'a' },
    oracle: [],
  } satisfies Manifest['task'];
  const desktop = storeRun(workspace.lab, 'a', judged(false), { task, taskFile });
  await expect(exported(workspace, desktop, 'a.spec.ts')).rejects.toThrow('needs a web run');
  await expect(exported(workspace, empty, 'a.spec.ts')).rejects.toThrow('no input to send and no oracle');
  await expect(exported(workspace, empty, 'a.mp4')).rejects.toThrow('no video, screenshot or UI tree');
  expect(fs.readdirSync(workspace.folder)).not.toContain('exports');
});
