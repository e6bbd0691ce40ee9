import { describe, expect, test } from 'vitest';
import type { Reply, ToolDefinition } from '../../core/model.ts';
import { stepsOf } from '../../core/steps.ts';
import { readingsOf } from '../../diagnosis/align/coordinates.ts';
import { readClaim } from '../../diagnosis/claim.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';
import { intentsOf } from '../../diagnosis/intent/intents.ts';
import { BuiltRun, button, call, json } from './built-run.ts';

const SEND = button('Send', 100, 100);

function read(
  reply: string | Partial<Reply>,
  more: { tools?: ToolDefinition[]; model?: string; act?: (run: BuiltRun) => void } = {},
) {
  const run = new BuiltRun([SEND]).ask('', typeof reply === 'string' ? { text: reply } : reply);
  more.act?.(run);
  return stepsOf(run.events).flatMap((step) =>
    intentsOf({ ...step, request: step.request && { ...step.request, model: more.model } }, { tools: more.tools }),
  );
}

/** Such as `type [3] text=hello`. */
function brief(...given: Parameters<typeof read>) {
  return read(...given)
    .map(({ verb, aim: { ref, selector, words, point }, args, broken }) =>
      [
        verb,
        ref && `[${ref}]`,
        selector && `$${selector}`,
        words && `'${words}'`,
        point && `(${point.x},${point.y})`,
        ...['text', 'key', 'direction', 'amount', 'url', 'submit'].map(
          (name) => name in args && `${name}=${String(args[name])}`,
        ),
        broken && 'broken',
      ]
        .filter(Boolean)
        .join(' '),
    )
    .join('; ');
}

const tars = (action: string) => `Thought: I should click(1) here (I think).\nAction: ${action}`;
const appAgent = (action: string) =>
  `Observation: A list.\nThought: Go on.\nAction: ${action}\nSummary: I used tap(9).`;
const glm = (action: string) => `<think>Not do(action="Back")</think>\n<answer>${action}</answer>`;
const midscene = (type: string, param: unknown) =>
  `<thought>Go on.</thought><log>Next</log>\n<action-type>${type}</action-type>\n<action-param-json>\n${JSON.stringify(param)}\n</action-param-json>`;

test.each([
  [tars("click(start_box='(412,300)')"), 'click (412,300)'],
  [tars("left_double(start_box='<|box_start|>(412,300)<|box_end|>')"), 'click (412,300)'],
  [tars("right_single(start_box='[400, 290, 424, 310]')"), 'click (412,300)'],
  [tars("click(start_box='<bbox>400 290 424 310</bbox>')"), 'click (412,300)'],
  [tars("long_press(point='<point>412 300</point>')"), 'click (412,300)'],
  [tars("click(start_box='(412 300)')"), 'click (412,300) broken'],
  [tars("type(content='it's (nearly) done\\n')"), "type text=it's (nearly) done submit=true"],
  [tars("hotkey(key='ctrl c')\n\nwait()"), 'key key=ctrl+c; wait'],
  [tars("scroll(point='<point>5 6</point>', direction='down')"), 'scroll (5,6) direction=down'],
  [tars('press_home()'), 'key key=home'],
  ["Thought: Send it. Action: click(start_box='(1,2)')", 'click (1,2)'],
  [appAgent('tap(24)'), 'click [24]'],
  [appAgent('text("Hello, world!")'), 'type text=Hello, world!'],
  [appAgent('swipe(21, "up", "medium")'), 'scroll [21] direction=up'],
  [appAgent('tap(5, "top-left")'), 'click'],
  [glm('do(action="Long Press", element=[500,250])'), 'click (500,250)'],
  [glm('do(action="Tap", element=[500 250])'), 'click (500,250) broken'],
  ['先输入。do(action="Type_Name", text="say "hi" now")', 'type text=say "hi" now'],
  [glm('do(action="Launch", app="Settings")'), 'navigate'],
  [midscene('Tap', { locate: { prompt: 'Send button', bbox: [10, 20, 30, 40] } }), "click 'Send button' (20,30)"],
  [midscene('Input', { value: 'hi', locate: { prompt: 'Message' } }), "type 'Message' text=hi"],
  [midscene('KeyboardPress', { keyName: 'Enter' }), 'key key=Enter'],
  [midscene('Terminate', { uri: 'com.app' }), 'unknown'],
  ['click(12)', 'click [12]'],
  ['I will send it.\nclick("Send")', "click 'Send'"],
  ['click(412 300)', 'click (412,300) broken'],
  ['Action: click(12', 'click [12] broken'],
  ['Action: frobnicate(12)', 'unknown [12]'],
  [
    "```python\nimport pyautogui; pyautogui.click(10, 20)\n# next\npyautogui.write('hi', 0.1)\npyautogui.hotkey('ctrl', 's')\npyautogui.scroll(-5)\nprint('x')\n```",
    'click (10,20); type text=hi; key key=ctrl+s; scroll direction=down amount=5',
  ],
  [
    "<action>\nfill('a12', 'x')\npress('a12', 'Enter')\nselect_option('b3', 'Blue')\n</action>",
    'type [a12] text=x; key [a12] key=Enter; select [b3] text=Blue',
  ],
  ["await page.getByRole('button', { name: 'Send' }).click();", "click 'Send'"],
  ['page.locator("#note").fill("hi")', 'type $#note text=hi'],
  ['scroll("down", 200)', 'scroll direction=down amount=200'],
  ['In summary, the next action I will perform is ```click [7]```', 'click [7]'],
  ['type [3] [007] [0]', 'type [3] text=007 submit=false'],
  ['press [Control+a]', 'key key=Control+a'],
  ['scroll [direction=down]', 'scroll direction=down'],
  ['goto [http://shop/a?b=1]', 'navigate url=http://shop/a?b=1'],
  [tars('Click [7]'), 'click [7]'],
  [tars('Type [3]; hello, [you]'), 'type [3] text=hello, [you]'],
  [tars('Scroll [WINDOW]; [down]'), 'scroll direction=down'],
  [tars('GoBack'), 'navigate'],
  ['Action: CLICK 7', 'click [7]'],
  ['**Action:** TYPE 3 hello there', 'type [3] text=hello there'],
  ['type "hello" into 3', 'type [3] text=hello'],
  ['click 412, 300', 'click (412,300)'],
  ['click button 7', 'click [7]'],
  ['CLICK <point>[[101, 872]]</point>', 'click (101,872)'],
  ['Action:\n1. click(7)\n2. select(3)', 'click [7]; click [3]'],
  ['[click(index=7), wait()]', 'click [7]; wait'],
  ['Thought: Go.\naction: type\nindex: 3\ntext: "hello"', 'type [3] text=hello'],
  ['<click index="7"/>', 'click [7]'],
  ['<action name="type" ref="e3" text="hi"/>', 'type [e3] text=hi'],
  ['<action>click</action><index>7</index>', 'click [7]'],
  ['Sure!\n{"action": "click", "index": 7,}', 'click [7] broken'],
  ['Action: PRESS Enter', 'key key=Enter'],
  [
    'Thought: Go.\nAction: click\nAction Input: {"index": 7}\nObservation: ok\nAction: click\nAction Input: 8',
    'click [7]',
  ],
  ['Action: type_text\nAction Input: hello, you', 'type text=hello, you'],
  [
    '<tool_call>\n{"name": "computer_use", "arguments": {"action": "left_click", "coordinate": [4, 5]}}\n</tool_call>',
    'click (4,5)',
  ],
  [
    '<tool_call>{"name":"click","arguments":{"ref":"e1"}}</tool_call><tool_call>{"name":"click","arguments":{"ref":"e2"}}',
    'click [e1]; click [e2]',
  ],
  [
    '<tool_call><function=fill><parameter=id>\n3\n</parameter><parameter=value>hi</parameter></function></tool_call>',
    'type [3] text=hi',
  ],
  ['{"action": "click", "coordinate": [412 300]}', 'click (412,300) broken'],
  ["{'action': 'click', 'index': 7}", 'click [7] broken'],
  ['{"thought": "Action: click(1)", "action": "click [7]"}', 'click [7]'],
])('the text %j means %s', (text, meaning) => {
  expect(brief(text)).toBe(meaning);
});

test.each([
  'Click (the blue one) to go on.',
  'I used click(7) and then type("hi").',
  'click(7) did nothing, so I stopped.',
  'Here is what I ran:\nclick(7)\nThe message was sent.',
  'Click [here](http://shop/) to see it.',
  'Click [7] to send the message',
  'Type 2 diabetes is the most common kind.',
  'Select items (3) were removed.',
  'Press the Send button',
  'Done.',
  'Done',
  'Success: the order was placed',
  'Wait',
  'Result (final): 42',
  'Action: I will click the Send button.',
  'Action: None',
  'The page holds:\n<input id="7">',
  'The total is sum(3, 4)\nprint(7)',
  '<think>\nclick(7)\n</think>\nIt is sent.',
  '<answer>42</answer>',
  '{"summary": "Action: click(7)", "verdict": true}',
])('the prose %j holds no call', (text) => {
  expect(brief(text)).toBe('');
});

test.each([
  [call('computer', { action: 'left_click', coordinate: [4, 5], text: 'shift' }), 'click (4,5) text=shift'],
  [call('computer', { action: 'key', text: 'ctrl+s' }), 'key text=ctrl+s key=ctrl+s'],
  [call('computer', '{"action": "left_click", "coordinate": [4 5]}'), 'click (4,5) broken'],
  [call('left_click', { target: { type: 'ref', ref: 'ref_3' }, tab_id: '1' }), 'click [ref_3]'],
  [call('scroll', { scroll_direction: 'up', scroll_amount: 3, coordinate: [4, 5] }), 'scroll (4,5) direction=up'],
  [
    call('computer', {
      actions: [
        { type: 'click', button: 'left', x: 4, y: 5 },
        { type: 'keypress', keys: ['CTRL', 'A'] },
      ],
    }),
    'click (4,5); key key=CTRL+A',
  ],
  [call('type_text_at', { x: 4, y: 5, text: 'hi' }), 'type (4,5) text=hi'],
  [call('key_combination', { keys: 'control+c' }), 'key key=control+c'],
  [call('browser_click', { element: 'Send button', target: 'f1e7' }), "click [f1e7] 'Send button'"],
  [
    call('browser_fill_form', {
      fields: [
        { name: 'Note', type: 'textbox', target: 'e1', value: 'hi' },
        { name: 'Agree', type: 'checkbox', ref: 'e2', value: 'true' },
      ],
    }),
    "type [e1] 'Note' text=hi; click [e2] 'Agree'",
  ],
  [call('fill_form', { elements: [{ uid: '1_4', value: 'hi' }] }), 'type [1_4] text=hi'],
  [call('browser_tabs', { action: 'select', index: 1 }), 'unknown'],
  [call('select_page', { pageIdx: 1 }), 'unknown'],
  [call('mobile_type_keys', { device: 'emulator-5554', text: 'hi', submit: false }), 'type text=hi submit=false'],
  [call('mobile_press_button', { device: 'a', button: 'BACK' }), 'key key=BACK'],
  [call('mobile_list_elements_on_screen', { device: 'a' }), 'look'],
  [
    json({ action: [{ scroll: { down: false, pages: 1 } }, { send_keys: { keys: 'Enter' } }] }),
    'scroll direction=up; key key=Enter',
  ],
  [json({ action: { elementId: '0-7', method: 'fill', arguments: ['kettle'] } }), 'type [0-7] text=kettle'],
  [json({ elementId: '0-7', method: 'press', arguments: ['Enter'] }), 'key [0-7] key=Enter'],
  [
    json({ actions: [{ type: 'Input', locate: { prompt: 'Note', bbox: [0, 0, 8, 8] }, param: { value: 'hi' } }] }),
    "type 'Note' (4,4) text=hi",
  ],
  [call('run_python', { code: 'pyautogui.click(x=4, y=5)' }), 'click (4,5)'],
  [call('click_list_item', { which: 7, reason: 'It is next.' }), 'click [7]'],
  [call('find_and_tap', { caption: 'Send' }), "click 'Send'"],
  [call('fill_in', { slot: 3, words: '42' }), 'type [3] text=42'],
  [call('type', { digits: '42' }), 'type text=42'],
  [call('type', { number: '555' }), 'type text=555'],
  [call('scroll', { n: 3, direction: 'down' }), 'scroll direction=down'],
  [json({ action: 'Type 2 items in the box' }), 'type'],
  [call('press', { thing: 7 }), 'click [7]'],
  [call('click_edit', { user_id: 7 }), 'click'],
])('the reply %j means %s', (reply, meaning) => {
  expect(brief(reply)).toBe(meaning);
});

describe('a tool whose name says nothing', () => {
  test.each([
    ['Presses the control with this number.', { which: 7 }, 'click [7]'],
    ['Use this tool to put words into a field.', { slot: 3, words: 'hi' }, 'type [3] text=hi'],
    ['Send one keyboard key.', { what: 'Enter' }, 'key key=Enter'],
    ['Move the page up or down.', { way: 'Down' }, 'scroll direction=down'],
    ['Call this when the task is complete.', {}, 'finish'],
    ['Hand the job to a person.', {}, 'hand-off'],
    ['Returns the page, to be read before you click.', {}, 'look'],
    ['Write a note to a file.', { words: 'hi' }, 'unknown'],
  ])('is read by its description, %j', (description, args, meaning) => {
    expect(brief(call('zork', args), { tools: [{ name: 'zork', description }] })).toBe(meaning);
  });

  test('is read by its arguments only if the step made such a gesture', () => {
    const typing = (run: BuiltRun) => run.click(SEND).type(SEND, 'hi');
    expect(brief(call('zork', { which: 7 }), { act: (run) => run.click(SEND) })).toBe('click [7]');
    expect(brief(call('zork', { slot: 3, words: 'hi' }), { act: typing })).toBe('type [3] text=hi');
    expect(brief(call('zork', { slot: 3, words: 'hi' }))).toBe('unknown');
  });
});

test.each([
  [tars("click(start_box='(500,500)')"), 'ui-tars-7b-dpo', {}, [640, 360]],
  [tars("click(start_box='(644,364)')"), 'UI-TARS-1.5-7B', {}, [640, 360]],
  [glm('do(action="Tap", element=[250,500])'), '', {}, [320, 360]],
  [midscene('Tap', { locate: { prompt: 'Send', bbox: [500, 250, 500, 250] } }), 'gemini-2.5-pro', {}, [320, 360]],
  [midscene('Tap', { locate: { prompt: 'Send', bbox: [500, 250, 500, 250] } }), 'gpt-5', {}, [500, 250]],
  ['click(320, 180)', '', { builtin: { display_width_px: 640, display_height_px: 360 } }, [640, 360]],
  ['click(500, 500)', '', { name: 'computerUse', builtin: {} }, [640, 360]],
  ['click(500, 500)', '', { parameters: { properties: { x: { description: 'From 0 to 1000.' } } } }, [640, 360]],
  ['click(0.25, 0.5)', '', {}, [320, 360]],
])('the point of %j from the model %j is placed on the screen', (text, model, tool, [x, y]) => {
  const point = read(text, { model })[0]?.aim.point ?? { x: NaN, y: NaN };
  const shown = { tools: [{ name: 'computer', ...tool }] };
  expect(readingsOf(point, shown, { width: 1280, height: 720 })[0]).toEqual({ x, y });
});

test.each([
  [tars("finished(content='The message was sent.')"), 'success'],
  [tars("finished(content='I could not find the button.')"), 'failure'],
  [tars('call_user()'), 'handed-off'],
  [appAgent('FINISH'), 'success'],
  ['Thought: I was unable to send it.\nAction: FINISH', 'failure'],
  [glm('finish(message="已完成")'), 'success'],
  [glm('do(action="Take_over", message="请登录")'), 'handed-off'],
  [glm('do(action="Interact")'), 'handed-off'],
  ['<thought>Hm.</thought><complete success="false">It is closed.</complete>', 'failure'],
  ['<log>Looking</log><error>No such page</error>', 'failure'],
  ['```stop [$42]```', 'success'],
  ['stop [N/A]', 'failure'],
  [tars('ANSWER; It costs $42.\nIt is in stock.'), 'success'],
  ['Thought: I know.\nFinal Answer: I could not log in.', 'failure'],
  ['```FAIL```', 'failure'],
  ['report_infeasible("The shop is closed")', 'failure'],
  ['{"action_type": "status", "goal_status": "infeasible"}', 'failure'],
  ['<think>It failed at first.</think>The message was sent.', 'success'],
  [tars('the blue one, please'), undefined],
])('the sign-off %j is read as %s', (text, kind) => {
  expect(readClaim(new BuiltRun([]).ask('', { text }).end())?.kind).toBe(kind);
});

test('a call in text is followed to the screen', () => {
  const banner = button('Cookie banner', 90, 90);
  const run = new BuiltRun([SEND, banner])
    .ask('[7] button "Send"\n[8] link "Help"', { text: appAgent('tap(7)') })
    .click(banner);
  const { findings, notUnderstood } = diagnose(run.end());
  expect(findings[0]?.message).toContain("The model chose [7] 'Send'");
  expect(notUnderstood).toEqual([]);
});

// Any of these would outlast the test's time limit if reading were quadratic.
test.each([
  '(',
  '[',
  '{',
  ' ',
  '\n',
  '"',
  '1 ',
  'click(',
  "type('a",
  'click [',
  '] ',
  'Action: ',
  '<tool_call>',
  '<think>',
  '```',
  'do(action=',
  'a.',
  '{"a":',
])('a reply that repeats %j for 100 kB is read', (piece) => {
  const flood = piece.repeat(100_000 / piece.length);
  for (const opening of ['', 'Action: click(', 'Action: type [', 'Action: TYPE '])
    expect(read(`${opening}${flood}x`)).toBeInstanceOf(Array);
});
