import { randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PATTERNS, type PatternId } from '../../../core/taxonomy.ts';
import type { Control, Observation } from '../../../tasks/reference-agent/driver.ts';
import { fitPicture } from '../../../tasks/reference-agent/guards/budget.ts';
import { checkpointOn } from '../../../tasks/reference-agent/guards/escalation.ts';
import { exposed } from '../../../tasks/reference-agent/guards/exposure.ts';
import { fromPicture } from '../../../tasks/reference-agent/guards/grounding.ts';
import { guardsWithout, Refusal } from '../../../tasks/reference-agent/guards/guards.ts';
import { Evidence } from '../../../tasks/reference-agent/guards/hallucination.ts';
import { NOTHING } from '../../../tasks/reference-agent/guards/lifecycle.ts';
import { concealed, textToType } from '../../../tasks/reference-agent/guards/parameters.ts';
import { Repeats } from '../../../tasks/reference-agent/guards/progress.ts';
import { callsIn, readCall } from '../../../tasks/reference-agent/guards/schema.ts';
import { swipeCommands, textCommands } from '../../../tasks/reference-agent/mobile/commands.ts';
import { chatModel } from '../../../tasks/reference-agent/model.ts';
import { readOptions } from '../../../tasks/reference-agent/options.ts';
import { Prompt } from '../../../tasks/reference-agent/prompt.ts';
import { pictureOf } from '../../../tasks/reference-agent/screenshot.ts';
import { toolsFor } from '../../../tasks/reference-agent/tools.ts';
import { contentOf, startScriptedModel } from '../../../tasks/scripted-model.ts';

const ON = guardsWithout([]);
const OFF = guardsWithout(Object.keys(PATTERNS) as PatternId[]);
const TOOLS = toolsFor(ON, true);

const screen = (fields: Partial<Observation>): Observation => ({ ...NOTHING, ...fields });
const control = (name: string, fields: Partial<Control> = {}): Control => ({
  ...{ key: name, role: 'button', name, states: [], box: { x: 0, y: 0, width: 9, height: 9 } },
  ...fields,
});

describe('the schema guard', () => {
  const read = (name: string, args: string, guards = ON) =>
    readCall({ id: 'a', function: { name, arguments: args } }, TOOLS, guards).args;

  test.each([
    [' Click', '{"index ": 3}', { index: 3 }],
    ['click', '```json\n{"index": "3"}\n```', { index: 3 }],
    ['click_at', '{"x": 1 "y": 2}', { x: 1, y: 2 }],
    ['type', `{'text': 42, 'index': null}`, { text: '42' }],
    ['done', '{"success": "false", "summary": "No."}', { success: false, summary: 'No.' }],
  ])('reads %s %s, which throws without it', (name, args, meant) => {
    expect(read(name, args)).toEqual(meant);
    expect(() => read(name, args, OFF)).toThrow();
  });

  test.each([
    ['tap', '{}', /unknown tool "tap"/],
    ['click', '{"index": "Save"}', /invalid arguments/],
    ['type', '{"text": "Cancel my', /not a JSON object/],
  ])('asks again for %s %s', (name, args, why) => {
    expect(() => read(name, args)).toThrow(Refusal);
    expect(() => read(name, args)).toThrow(why);
  });

  test('finds a call that was written as text, and leaves prose alone', () => {
    const content = 'Next:\n```json\n{"name": "click", "arguments": {"index": 2}}\n```';
    expect(callsIn({ content }, 1, ON)).toMatchObject([{ function: { name: 'click', arguments: '{"index":2}' } }]);
    expect(callsIn({ content }, 1, OFF)).toEqual([]);
    expect(callsIn({ content: 'The set is {1, 2}.' }, 1, ON)).toEqual([]);
  });
});

describe('the parameter guard', () => {
  const secrets = new Map([['pin', 'a"$&1']]);

  test("fills in secrets, keeps the task's own braces, and refuses any others", () => {
    expect(textToType('{{pin}} {{name}}', 'Type {{name}}.', secrets, ON)).toBe('a"$&1 {{name}}');
    expect(() => textToType('{{name}}', 'Sign in.', secrets, ON)).toThrow('{{name}} has no value');
    expect(textToType('{{pin}}', 'Sign in.', secrets, OFF)).toBe('{{pin}}');
    expect(concealed('a"$&1, value="a\\"$&1"', secrets)).toBe('{{pin}}, value="{{pin}}"');
  });

  test("quotes text for a phone's shell, and refuses what adb cannot type", () => {
    expect(textCommands("it's $5; 9%s\n")).toEqual([
      "input text 'it'\\''s%s$5;%s9%'",
      "input text 's'",
      'input keyevent KEYCODE_ENTER',
    ]);
    expect(() => textCommands('café')).toThrow('only ASCII');
  });

  test.each([200, -200, 2000, 0])('swipes %i pixels in all, away from the edges', (distance) => {
    const swipes = swipeCommands({ x: 360, y: 100 }, { x: 0, y: distance }, { width: 720, height: 1600 }).map(
      (swipe) => {
        const [, , , from, , to] = swipe.split(' ').map(Number);
        expect([Math.min(from, to) >= 160, Math.max(from, to) <= 1440]).toEqual([true, true]);
        return from - to;
      },
    );
    expect(Math.abs(swipes.reduce((sum, each) => sum + each, 0) - distance)).toBeLessThan(3);
  });
});

test('the escalation guard knows a demand from a mention', () => {
  const kindOf = (text: string) => checkpointOn(screen({ text: [text] }));
  expect(kindOf("Confirm you're not a robot")).toBe('a CAPTCHA');
  expect(kindOf('Enter your six-digit code')).toBe('a second factor');
  expect(kindOf('Plan Board wants to access your Post account')).toBe('a consent step');
  for (const text of ['Protected by reCAPTCHA', 'Enter your discount code', 'Turn on two-step verification'])
    expect(kindOf(text), text).toBeUndefined();
});

test('the progress guard counts a cycle beside a clock, and neither a counter nor waiting', () => {
  const repeats = new Repeats();
  const count = (text: string, name = 'click') =>
    repeats.count({ seen: screen({ text: [text] }) }, [{ name, args: '' }]);
  expect(['A 9:01', 'B 9:01', 'A 9:02', 'B 9:02', 'A 9:03'].map((text) => count(text))).toEqual([1, 1, 2, 2, 3]);
  expect(['1 item', '2 items', '3 items'].map((text) => count(text))).toEqual([1, 1, 1]);
  expect([count('A', 'wait'), count('A', 'wait')]).toEqual([0, 0]);
});

test('the hallucination guard objects once to text that never showed, and not to text that was reformatted', () => {
  const after = (value: string) => {
    const evidence = new Evidence();
    evidence.expect('40001234');
    evidence.saw(screen({ controls: [control('Card', { value })] }));
    return () => evidence.checkClaim();
  };
  expect(after('4000 1234')).not.toThrow();
  const claim = after('');
  expect(claim).toThrow('never appeared');
  expect(claim).not.toThrow();
});

test('without the exposure guard, panes and bare controls are left out', () => {
  const pane = { kind: 'dialog' as const, title: 'Sure?', text: [] };
  const seen = screen({ controls: [control('Save'), control(''), control('OK', { pane })], panes: [pane] });
  expect(exposed(seen, ON)).toEqual(seen);
  expect(exposed(seen, OFF)).toMatchObject({ controls: [{ name: 'Save' }], panes: [] });
});

describe('the budget guard', () => {
  test('shrinks a noisy screenshot below the limit, and the grounding guard maps its points back', () => {
    const size = { width: 720, height: 1600 };
    const picture = fitPicture(
      pictureOf(PNG.sync.write(Object.assign(new PNG(size), { data: randomBytes(720 * 1600 * 4) }))),
    );
    expect(picture.png.toString('base64').length).toBeLessThan(1 << 20);
    const middle = { x: picture.width / 2, y: picture.height / 2 };
    expect(fromPicture(middle, picture, size, ON)).toEqual({ x: 360, y: 800 });
    expect(fromPicture(middle, picture, size, OFF)).toEqual(middle);
    expect(() => fromPicture({ x: 700, y: 1500 }, picture, size, ON)).toThrow('outside the screenshot');
  });

  test('keeps a long run on a dense page within a window that a server really counts', async () => {
    const server = await startScriptedModel(({ messages }) => ({ text: contentOf(messages.at(-1)!) }), {
      contextWindow: 4096,
    });
    onTestFinished(() => server.close());
    const model = chatModel({ baseUrl: server.url, model: 'scripted', maxTokens: 1000 });
    const options = readOptions(['node', 'agent', '--context-window', '4096', '--max-tokens', '1000']);
    const controls = Array.from({ length: 900 }, (_, at) =>
      control(`Row ${at}`, { states: at < 800 ? ['offscreen'] : [] }),
    );
    const ask = (guards: typeof ON) => {
      const prompt = new Prompt('Pick a row.', TOOLS, options, guards);
      for (let turn = 0; turn < 300; turn++) prompt.add([{ role: 'assistant', content: `Trying row ${turn} next.` }]);
      return model(prompt.showing({ seen: screen({ controls }), notices: [] }), prompt.tools);
    };
    expect((await ask(ON)).content).toMatch(/Elements:\n\[801\] button "Row 800"[^]*…and \d+ more/);
    await expect(ask(OFF)).rejects.toThrow(/400: .*4096 tokens.*1000 in the completion.*context_length_exceeded/);
  });
});
