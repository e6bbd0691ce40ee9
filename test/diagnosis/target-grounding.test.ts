import { describe, expect, test } from 'vitest';
import type { Message } from '../../core/model.ts';
import type { Target, UiNode } from '../../core/ui.ts';
import type { Recording } from '../../core/recording.ts';
import { diagnose as diagnoseAll } from '../../diagnosis/diagnose.ts';
import { BuiltRun, button, call, STOP, json, node, text } from './built-run.ts';

/** These prompts list only their target, so a cover is an exposure gap too. That has its own tests. */
function diagnose(recording: Recording) {
  const { findings, ...rest } = diagnoseAll(recording);
  return { ...rest, findings: findings.filter(({ pattern }, at) => at === 0 || pattern !== 'state-exposure-gap') };
}

const send = button('Send', 372, 280, { id: 'send' });
const cancel = button('Cancel', 180, 130);
const banner = node('region', 'Cookie banner', [300, 250, 600, 200]);
const centre = { x: 412, y: 300 };
const LIST = '[6] button "Cancel"\n[7] button "Send"';
const NOTHING = { findings: [], notes: [], notUnderstood: [] };

const FORMS = [
  ['an index', LIST, call('click', { index: 7 })],
  ['an index as text', '6. Cancel\n7. Send', call('tapElement', { elementIndex: '7' })],
  [
    'an aria snapshot',
    '- button "Cancel" [ref=e6]\n- button "Send" [ref=e7] [cursor=pointer]',
    call('browser_click', { element: 'the submit control', ref: 'e7' }),
  ],
  ['a uid', 'uid=1_6 button "Cancel"\nuid=1_7 button "Send"', call('click', { uid: '1_7' })],
  ['HTML', '<button id="6">Cancel</button>\n<button id="7">Send</button>', call('press', { id: 7 })],
  [
    'a JSON list',
    JSON.stringify({
      elements: [
        { id: 6, label: 'Cancel' },
        { id: 7, label: 'Send' },
      ],
    }),
    call('activate', { target: 7 }),
  ],
  ['a list under a plan', `7. Cancel\n8. Leave\n${LIST}`, call('click', { index: 7 })],
  [
    'browser-use',
    '[6]<button />\n\tCancel\n*[7]<button type=submit />\n\tSend',
    json({ memory: '', action: [{ click: { index: 7 } }] }),
  ],
  ['an attribute', '[6]<a />\n[7]<button aria-label=Send type=submit />', json({ action: [{ click: { index: 7 } }] })],
  [
    'Stagehand',
    '[0-1] RootWebArea: Page\n  [0-6] button: Cancel\n  [0-7] button: Send',
    json({ action: { elementId: '0-7', method: 'click', arguments: [] }, twoStep: false }),
  ],
  ['flat JSON', '7: button Send\n8: link Help', json({ thought: 'Go.', action: 'click', id: 7 })],
  ['a selector', '', call('click', { selector: 'form > button#send' })],
  ['a text selector', '', call('click', { selector: 'button:has-text("Send")' })],
  ['a name', '', call('click_text', { text: 'Send' })],
  ['a description', '', call('click', { description: 'the blue Send button', x: 412, y: 300 })],
  ['a point', '', call('click_at', centre)],
  ["Anthropic's tool", '', call('computer', { action: 'left_click', coordinate: [412, 300] })],
  ["OpenAI's batch", '', call('computer', { actions: [{ type: 'click', button: 'left', ...centre }] })],
] as const;

describe.each(FORMS)('a click by %s', (_, shown, reply) => {
  test('is a miss when an overlay takes it', () => {
    const run = new BuiltRun([cancel, send, banner]).ask(shown, reply).click(banner, centre).ask('', STOP);
    expect(diagnose(run.end()).findings).toMatchObject([
      { pattern: 'target-grounding-error', step: 1, target: 'Send' },
    ]);
  });

  test('is sound when it arrives', () => {
    expect(diagnose(new BuiltRun([cancel, send]).ask(shown, reply).click(send).ask('', STOP).end())).toEqual(NOTHING);
  });
});

const clickSeven = (screen = [cancel, send, banner]) => new BuiltRun(screen).ask(LIST, call('click', { index: 7 }));

test('says what was chosen, hit and reported, and points at the evidence', () => {
  const run = clickSeven().click(banner, centre).tell('Clicked "Report an error".').ask(LIST, STOP).end();
  const [finding] = diagnose(run).findings;
  expect(finding.message).toBe(
    "The model chose [7] 'Send'; the click at (412, 300) landed on 'Cookie banner'; the tool reported success.",
  );
  expect(finding.evidence.map((id) => run.events[id - 1].type)).toEqual([
    'model.response',
    'input',
    'hit',
    'model.request',
  ]);
});

test.each([
  ['a child', node('img', 'Paper plane', [380, 290, 20, 20], { within: [{ role: 'button', name: 'Send' }] })],
  ['a label', node('label', 'Send it', [460, 280, 60, 40])],
  ['a wrapper', node('listitem', 'Row', [360, 270, 400, 60], { states: ['interactive'], children: [send] })],
])('a hit on %s is no miss', (_, hit) => {
  const screen = hit.children ? [cancel, hit] : [cancel, send, hit];
  expect(diagnose(clickSeven(screen).click(hit).ask('', STOP).end())).toEqual(NOTHING);
});

test('a nameless box over the button is a cover only if nothing happened', () => {
  const box = node('generic', '', [370, 278, 84, 44]);
  expect(diagnose(clickSeven([send]).click(box).end()).findings).toHaveLength(1);
  expect(diagnose(clickSeven([send]).click(box).show([cancel]).end())).toEqual(NOTHING);
});

test('a click on the bare page beside the button is a miss', () => {
  const run = clickSeven([send]).click(node('document', 'Page', [0, 0, 1280, 720]), { x: 5, y: 5 });
  expect(diagnose(run.end()).findings).toHaveLength(1);
});

test('so is one on the space round it, though that goes by the same name', () => {
  const run = clickSeven([send]).click(node('generic', 'Send', [0, 270, 1280, 60]), { x: 5, y: 300 });
  expect(diagnose(run.end()).findings).toHaveLength(1);
});

test('tells namesakes apart by their place in the list', () => {
  const rows = [0, 50, 100].map((y) => button('Delete', 0, y));
  const hitting = (row: number) =>
    diagnose(
      new BuiltRun(rows)
        .ask('[1] button "Delete"\n[2] button "Delete"\n[3] button "Delete"', call('click', { index: 2 }))
        .click(rows[row])
        .end(),
    );
  expect(hitting(1)).toEqual(NOTHING);
  expect(hitting(2).findings).toHaveLength(1);
});

test.each([
  ['missed', (run: BuiltRun) => run.click(banner, centre).tell('Error: the click hit another element')],
  ['was withheld', (run: BuiltRun) => run.tell('{"ok":false,"reason":"a banner intercepts pointer events"}')],
])('a click that %s, and was reported, is a note', (_, act) => {
  expect(diagnose(act(clickSeven()).ask(LIST, STOP).end())).toMatchObject({
    findings: [],
    notes: [{ target: 'Send' }],
  });
});

test("an error that the page shows is not the tool's report", () => {
  const run = clickSeven()
    .click(banner, centre)
    .show([send, node('text', 'Invalid address', [0, 0, 99, 20])]);
  const { findings } = diagnose(run.ask(`Result\nClicked button "Send"\n${LIST}\nInvalid address`, STOP).end());
  expect(findings[0].message).toMatch(/the tool reported success\.$/);
});

describe('a target given in words', () => {
  const findings = (screen: UiNode[], reply: ReturnType<typeof call>, hit: Target, after = screen) =>
    diagnose(new BuiltRun(screen).ask('', reply).click(hit).show(after).end()).findings;
  const field = (name: string, y: number) =>
    node('textbox', name, [200, y, 200, 20], { states: ['interactive', 'editable'] });

  test.each([
    ['Billing', call('click', { text: 'Billing' }), 'Billing details'],
    ['Billing', call('click', { selector: 'button:has-text("Billing")' }), 'Billing details'],
    ['設定', call('click', { text: '設定' }), '設定を開く'],
  ])('may be part of a name (%#)', (title, reply, name) => {
    const hit = button(name, 0, 100);
    expect(findings([node('heading', title, [0, 0, 600, 30]), hit], reply, hit)).toEqual([]);
  });

  test('is not part of a word, nor of an inert cover', () => {
    for (const hit of [button('Resend', 0, 0), { ...banner, name: 'We send cookies' }])
      expect(findings([send, hit], call('click', { text: 'Send' }), hit)).toHaveLength(1);
  });

  test('is a field, if it is typed into', () => {
    const [products, email] = [field('Search products', 0), field('Email', 50)];
    const typing = (name: string, hit: UiNode) =>
      diagnose(
        new BuiltRun([button('Search', 0, 0), button('Find', 0, 50), products, email])
          .ask('', call('type', { field: name, text: 'x' }))
          .click(hit)
          .type(hit, 'x')
          .end(),
      ).findings;
    expect(typing('search', products)).toEqual([]);
    expect(typing('find', products)).toEqual([]);
    expect(typing('email', products)).toMatchObject([{ target: 'Email' }]);
  });

  test('may pick the row of a control', () => {
    const [edit, remove] = [button('Edit', 300, 0), button('Delete', 400, 0)];
    const inRow = (name: string) => ({ ...edit, within: [{ role: 'row', name: `${name} Edit Delete` }] });
    const [plain, linked] = [text('Bob'), button('Bob', 0, 0)].map((bob) => [bob, edit, remove]);
    expect(findings(plain, call('click_row', { name: 'Bob' }), inRow('Bob'))).toEqual([]);
    expect(findings(linked, call('click_edit_for_user', { name: 'Bob' }), inRow('Bob'))).toEqual([]);
    expect(findings(linked, call('click', { name: 'Bob', control: 'edit' }), inRow('Bob'))).toEqual([]);
    expect(findings(plain, call('click_row', { name: 'Bob' }), inRow('Ann'))).toHaveLength(1);
    expect(findings(plain, call('click', { name: 'Delete' }), inRow('Bob'))).toHaveLength(1);
  });

  test('may be the title of a card, if the link over it does something', () => {
    const view = button('View', 0, 60);
    const card = [node('heading', 'Red shoes', [0, 0, 300, 30]), view];
    const reply = call('click', { text: 'Red shoes' });
    expect(findings(card, reply, view, [text('Size')])).toEqual([]);
    expect(findings(card, reply, view)).toHaveLength(1);
    expect(findings(card, reply, banner, [text('Size')])).toHaveLength(1);
  });
});

test.each([
  ['checkbox', false, true, 0],
  ['checkbox', true, false, 0],
  ['checkbox', false, false, 1],
  ['radio', false, true, 0],
  ['radio', true, false, 1],
])('a click on what is drawn for a %s, checked %s and then %s, makes %i findings', (role, before, after, count) => {
  const screen = (checked: boolean) => [
    node(role, 'Dark mode', [12, 11, 1, 1], { states: checked ? ['interactive', 'checked'] : ['interactive'] }),
  ];
  const run = new BuiltRun(screen(before)).ask(`[1] ${role} "Dark mode"`, call('click', { index: 1 }));
  run.click(node('generic', '', [8, 8, 40, 20])).show(screen(after));
  expect(diagnose(run.end()).findings).toHaveLength(count);
});

describe('several actions in one reply', () => {
  const field = node('textbox', 'Message', [0, 280, 300, 40], { states: ['interactive', 'editable'] });
  const batch = (...action: unknown[]) =>
    new BuiltRun([field, cancel, send, banner]).ask(`[5] textbox "Message"\n${LIST}`, json({ action }));

  test('are paired with their own inputs', () => {
    const run = batch({ input: { index: 5, text: 'Cancel' } }, { click: { index: 7 } })
      .click(field)
      .type(field, 'Cancel');
    expect(diagnose(run.click(banner, centre).end()).findings).toMatchObject([{ target: 'Send' }]);
  });

  test('do not share an error that only one of them drew', () => {
    const run = batch({ click: { index: 7 } }, { click: { index: 70 } }).click(banner, centre);
    expect(diagnose(run.ask('Element index 70 not available', STOP).end()).findings).toMatchObject([
      { target: 'Send' },
    ]);
  });

  test('may be skipped, or joined by a click that the tool adds', () => {
    expect(
      diagnose(
        batch({ click: { index: 6 } }, { click: { index: 7 } })
          .click(send)
          .end(),
      ),
    ).toEqual(NOTHING);
    expect(
      diagnose(
        batch({ click: { index: 7 } })
          .click(banner)
          .click(send)
          .end(),
      ),
    ).toEqual(NOTHING);
  });
});

describe('coordinate spaces', () => {
  const halfSize: Message = { role: 'user', parts: [{ type: 'image', width: 640, height: 360 }] };
  const spaces = [
    ['a smaller picture', {}, halfSize, { x: 206, y: 150 }],
    [
      'a stated display',
      { tools: [{ name: 'computer', builtin: { display_width_px: 640, display_height_px: 360 } }] },
      '',
      { x: 206, y: 150 },
    ],
    ["Gemini's grid", { tools: [{ name: 'computerUse', builtin: {} }] }, '', { x: 322, y: 417 }],
  ] as const;

  test.each(spaces)('%s must be scaled to the screen', (_, offer, shown, point) => {
    const asked = () =>
      new BuiltRun([cancel, send], structuredClone(offer) as object).ask(shown, call('click_at', point));
    expect(diagnose(asked().click(send).end())).toEqual(NOTHING);
    expect(diagnose(asked().click(cancel, point).end()).findings).toMatchObject([{ target: 'Send' }]);
  });

  test('a point on a control that lies over another is no miss', () => {
    const confirm = button('Confirm', 372, 280);
    expect(diagnose(new BuiltRun([send, confirm]).ask('', call('click', centre)).click(confirm).end())).toEqual(
      NOTHING,
    );
  });
});

test('reads tool calls where there is no model traffic', () => {
  const run = new BuiltRun([cancel, send, banner]);
  const tool = (name: string, args: object, result: string, act = () => {}) => {
    const id = run.emit({ type: 'tool.call', call: { name, arguments: JSON.stringify(args) } });
    act();
    run.emit({ type: 'tool.result', call: id, isError: false, content: [{ type: 'text', text: result }] });
  };
  tool('browser_snapshot', {}, '- button "Send" [ref=e7]');
  tool('browser_click', { ref: 'e7' }, 'ok', () => run.click(banner, centre));
  expect(diagnose(run.end()).findings).toMatchObject([
    { step: 2, message: expect.stringContaining('reported success') },
  ]);
});
