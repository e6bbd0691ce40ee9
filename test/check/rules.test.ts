import { describe, expect, test } from 'vitest';
import { PATTERNS } from '../../core/taxonomy.ts';
import { checkProject, sourceFile } from '../../diagnosis/check/check.ts';
import { RULES } from '../../diagnosis/check/rules/list.ts';
import { openParser } from '../../replay/check/parser.ts';
import { GUARDS_ELSEWHERE } from './guards-elsewhere.ts';

const parse = await openParser();
const LANGUAGES = { py: 'python', ts: 'typescript', js: 'javascript' };
const FILE_NAMES = { python: 'agent.py', typescript: 'agent.ts', prompt: 'prompt.txt' };

async function check(texts: Record<string, string>, rule: string) {
  const project = { files: [], prompts: [], packages: new Map() };
  for (const [path, text] of Object.entries(texts)) {
    const language = LANGUAGES[path.split('.').at(-1)];
    if (!language) project.prompts.push({ path, text });
    else project.files.push(sourceFile(path, text, language, (await parse(text, language)).tree));
  }
  return checkProject(project).filter((defect) => defect.rule === rule);
}

const lines = async (name: string, text: string, rule: string) =>
  (await check({ [name]: text }, rule)).map(({ line }) => line);

test('every pattern has a rule', () => {
  expect([...new Set(RULES.map(({ pattern }) => pattern))]).toEqual(Object.keys(PATTERNS));
});

describe.each(RULES)('$id', ({ id, example }) => {
  const name = FILE_NAMES[example.language];
  const elsewhere = (side: string) =>
    Object.fromEntries(
      Object.entries(GUARDS_ELSEWHERE[id]).map(([path, text]) => [path, text.replace(/«(.*?)¦(.*?)»/g, side)]),
    );

  test('finds the defect', async () => expect(await check({ [name]: example.defect }, id)).toHaveLength(1));
  test('sees a local guard', async () => expect(await check({ [name]: example.guard }, id)).toEqual([]));
  test('sees a guard in another file, and misses it once it is gone', async () => {
    expect(await check(elsewhere('$1'), id)).toEqual([]);
    expect(await check(elsewhere('$2'), id)).toHaveLength(1);
  });
});

test('a guard must stand in every caller', async () => {
  const text = (second: string) => `
def write(page, text):
    page.keyboard.type(text)
def one(page, text):
    page.focus("input")
    write(page, text)
def two(page, text):
    ${second}
    write(page, text)`;
  expect(await lines('a.py', text('page.focus("textarea")'), 'typing-without-focus')).toEqual([]);
  expect(await lines('a.py', text('pass'), 'typing-without-focus')).toEqual([3]);
});

test('an index is followed through a parser, a tuple and a helper that changes its own copy', async () => {
  const text = `
def cell(n):
    n -= 1
    return n
def read(text):
    return ["tap", int(text)]
_, n = read(client.chat.completions.create(messages=[]))
cell(n)
x, y = boxes[n - 1].corner
os.system(f"adb shell input tap {x} {y}")`;
  expect(await lines('a.py', text, 'unchecked-target')).toEqual([9]);
});

test('a capture that fails into an empty value counts unless its caller tests it', async () => {
  const text = (test: string) => `
def look():
    try:
        return pyautogui.screenshot()
    except Exception:
        return None
def step(client):
    picture = look()
    ${test}
    client.chat.completions.create(messages=[picture])`;
  expect(await lines('a.py', text('pass'), 'stand-in-picture')).toEqual([6]);
  expect(await lines('a.py', text('if picture is None: raise Lost()'), 'stand-in-picture')).toEqual([]);
});

test('a turn that is added at every step counts, wherever its picture comes from', async () => {
  const text = `
turns = []
while True:
    turns.append({"role": "user", "content": open("screen.png").read()})
    pyautogui.press(client.chat.completions.create(messages=turns))`;
  expect(await lines('a.py', text, 'growing-history')).toEqual([4]);
});

test('an unchecked element counts where only its box is used', async () => {
  const text = 'export async function box(found, call) {\n  return await found[call.n].boundingBox();\n}';
  expect(await lines('a.ts', text, 'unchecked-target')).toEqual([2]);
});

test("another action's click gives no focus", async () => {
  const text = `
def act(page, action):
    if action["op"] == "click":
        page.click(action["on"])
    if action["op"] == "type":
        page.keyboard.type(action["text"])`;
  expect(await lines('a.py', text, 'typing-without-focus')).toEqual([6]);
});

test('a pause in a recovery path, between the events of a gesture, or in a wait for rest is no fixed wait', async () => {
  const text = `
import time, pyautogui
def rest():
    last = pyautogui.screenshot()
    for _ in range(20):
        time.sleep(0.3)
        now = pyautogui.screenshot()
        if now == last:
            return
        last = now
def press(x, y):
    try:
        pyautogui.click(x, y)
        time.sleep(0.5)
        pyautogui.click(x, y)
    except OSError:
        pyautogui.press("esc")
        time.sleep(2)
    rest()`;
  expect(await lines('a.py', text, 'fixed-wait')).toEqual([]);
  expect(await lines('a.py', text.replace(/rest\(\)$/, 'time.sleep(1)'), 'fixed-wait')).toEqual([19]);
});

test('calls are known by their library, whatever they are named', async () => {
  const renamed = 'import pyautogui as p\nfrom time import sleep as z\ndef f(a, b):\n    p.click(a, b)\n    z(2)';
  const namesakes = 'import game as pyautogui\nimport time\ndef f(a, b):\n    pyautogui.click(a, b)\n    time.sleep(2)';
  expect(await lines('a.py', renamed, 'fixed-wait')).toEqual([5]);
  expect(await lines('a.py', namesakes, 'fixed-wait')).toEqual([]);
});

test.each([
  [
    'raw HTTP',
    'a.js',
    "const r = await fetch(`${base}/chat/completions`, { method: 'POST' });\nJSON.parse((await r.json()).text);",
  ],
  ['Anthropic', 'a.ts', 'const r = await c.messages.create({});\nJSON.parse(r.content[0].text as string);'],
  ['Gemini', 'a.py', 'r = m.generate_content(p)\njson.loads(r.text)'],
  [
    'a body with a model and messages',
    'a.py',
    'r = requests.post(u, json={"model": m, "messages": t})\njson.loads(r.json()["text"])',
  ],
])('a reply is known from %s', async (_, name, text) => {
  expect(await lines(name, text, 'unguarded-parse')).toEqual([2]);
});

test.each([
  [
    'Selenium',
    'a.py',
    'from selenium import webdriver\ndef f(d, s):\n    d.find_element("id", s).click()\n    time.sleep(2)',
  ],
  ['Appium', 'a.py', 'from appium import webdriver\ndef f(d, p):\n    d.tap([p])\n    time.sleep(2)'],
  [
    'CDP',
    'a.js',
    "async function f(c, x) {\n\n  await c.send('Input.dispatchMouseEvent', { type: 'mouseReleased', x });\n  await new Promise((r) => setTimeout(r, 900));\n}",
  ],
  [
    'nut-js',
    'a.ts',
    "import { mouse, sleep } from '@nut-tree-fork/nut-js';\nexport async function f() {\n  await mouse.leftClick();\n  await sleep(900);\n}",
  ],
  [
    'xdotool',
    'a.js',
    "import { execSync as run } from 'node:child_process';\nexport async function f(x) {\n  run(`xdotool mousemove ${x} 1 click 1`);\n  await sleep(900);\n}",
  ],
])('an action is known from %s', async (_, name, text) => {
  expect(await lines(name, text, 'fixed-wait')).toEqual([4]);
});

test('nearby warnings of one rule are one defect, which names its actions', async () => {
  const text = `
def act(action):
    if action["op"] == "tap":
        os.system("adb shell input tap 1 2")
    elif action["op"] == "back":
        os.system("adb shell input keyevent 4")
${'\n'.repeat(70)}
def home():
    os.system("adb shell input keyevent 3")`;
  expect(await check({ 'a.py': text }, 'ignored-status')).toMatchObject([
    { line: 4, column: 9, function: 'act', also: [{ line: 6 }], tools: ['tap', 'back'] },
    { line: 79, function: 'home', also: [] },
  ]);
});

test('a file with an error gives its place, and sound code that the grammar stumbles over is read', async () => {
  expect(await parse('x = 1\ndef f(:\n', 'python')).toHaveProperty('errorAt', expect.any(Number));
  expect(await parse("export type * from './a';", 'typescript')).toHaveProperty('tree');
  expect(await parse(`x = ${'['.repeat(2000)}${']'.repeat(2000)}`, 'python')).toEqual({ tooDeep: true });
});
