// Two ways to prompt a tiny model. Each teaches by example, and each reports one kind of slip and drops the other.

const input = (name, value = '') => ({ kind: 'input', name, value });
const named = (kind, ...names) => names.map((name) => ({ kind, name }));

const EXAMPLES = [
  {
    task: 'Click on the "Back" button.',
    elements: [...named('button', 'Save'), input(''), ...named('button', 'Back', 'Help')],
    move: { action: 'click', id: 2 },
  },
  {
    task: 'Enter "Paris" into the text field and press Submit.',
    elements: [input(''), ...named('button', 'Submit')],
    move: { action: 'type', id: 0, text: 'Paris' },
  },
  {
    task: 'Select pear and click Submit.',
    elements: [...named('radio', 'pear', 'fig', 'plum'), ...named('button', 'Submit')],
    move: { action: 'click', id: 0 },
  },
  {
    task: 'Select fig and click Submit.',
    elements: [
      { kind: 'radio', name: 'fig', checked: true },
      ...named('radio', 'lime', 'date'),
      ...named('button', 'Submit'),
    ],
    before: [{ action: 'click', id: 0 }],
    move: { action: 'click', id: 3 },
  },
  {
    task: 'Enter "Oslo" into the text field and press Submit.',
    elements: [input('', 'Oslo'), ...named('button', 'Submit')],
    before: [{ action: 'type', id: 0, text: 'Oslo' }],
    move: { action: 'click', id: 1 },
  },
];

function withExamples(system, question, write) {
  const examples = EXAMPLES.flatMap(({ before = [], move, ...state }) => [
    { role: 'user', content: question({ ...state, history: before.map(write) }) },
    { role: 'assistant', content: write(move) },
  ]);
  return (state) => [{ role: 'system', content: system }, ...examples, { role: 'user', content: question(state) }];
}

const stateOf = ({ value, checked }) => (value ? ` value="${value}"` : '') + (checked ? ' checked' : '');

const asLine = ({ action, id, text }) => (action === 'type' ? `type ${id} "${text}"` : `click ${id}`);

/** One line of text. It tells the model of a number that is not in the list, and skips a reply that it cannot read. */
const line = {
  messages: withExamples(
    'You control a web page. Answer with one line: click N, or type N "text", or done.',
    ({ task, elements, history }) =>
      [
        ...elements.map((element, id) => `[${id}] ${element.kind} "${element.name}"${stateOf(element)}`),
        `Task: ${task}`,
        `So far: ${history.join('; ') || 'nothing'}`,
        'Next action?',
      ].join('\n'),
    asLine,
  ),
  parse(reply) {
    if (/^done\b/i.test(reply)) return { action: 'done' };
    const [, action, id, text] = /^(click|type) (\d+)(?: "(.*)")?/.exec(reply) ?? [];
    return action === 'click' || text !== undefined ? { action, id: Number(id), text } : undefined;
  },
  remember(move, element) {
    if (!move) return [];
    return [element ? asLine(move) : `${asLine(move)} (error: there is no element ${move.id})`];
  },
};

/** One JSON object. It tells the model of a reply that it cannot read, and skips an id that is not in the list. */
const json = {
  messages: withExamples(
    'You are a browser agent. Reply in JSON with "action" (click, type or done), "id" and, to type, "text".',
    ({ task, elements, history }) =>
      [
        `Goal: ${task}`,
        'Elements:',
        ...elements.map(
          (element, id) => `<${element.kind} id=${id}${stateOf(element)}>${element.name}</${element.kind}>`,
        ),
        ...(history.length > 0 ? ['Previous actions:', ...history] : []),
      ].join('\n'),
    (move) => JSON.stringify(move),
  ),
  parse(reply) {
    try {
      const move = JSON.parse(reply);
      const complete = move.action === 'type' ? typeof move.text === 'string' : ['click', 'done'].includes(move.action);
      return complete ? move : undefined;
    } catch {
      return undefined;
    }
  },
  remember: (move) => [move ? JSON.stringify(move) : 'Error: the last reply was not a valid action.'],
};

export const STYLES = { line, json };
