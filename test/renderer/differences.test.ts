import { describe, expect, test } from 'vitest';
import type { Message } from '../../core/model.ts';
import type { UiNode } from '../../core/ui.ts';
import { linesOf } from '../../renderer/run/inspector/rows.ts';
import { newsOf } from '../../renderer/run/panels/prompt-news.ts';
import { chosenLine, observationIn } from '../../renderer/run/seen/observation.ts';
import { mergeOutlines, uiOutline } from '../../renderer/snapshot/outline.ts';

const said = (role: Message['role'], text: string): Message => ({ role, parts: [{ type: 'text', text }] });
const prompt = (...messages: Message[]) => ({ tools: [], messages });
const rules = said('system', 'Rules');

describe('what is new in a prompt', () => {
  test('in a conversation that grows, a message that is said again is new again', () => {
    const turn = [said('assistant', 'click'), said('user', 'Nothing happened')];
    const { messages, dropped } = newsOf(prompt(rules, ...turn, ...turn), prompt(rules, ...turn));
    expect(messages.map(({ state }) => state)).toEqual(['same', 'same', 'same', 'new', 'new']);
    expect(dropped).toBe(0);
  });

  test('in a message that is written afresh, only its new lines are', () => {
    const [last, now] = ['Task\nstep 1\npage A', 'Task\nstep 1\nstep 2\npage B'].map((text) =>
      prompt(rules, said('user', text)),
    );
    expect(newsOf(now!, last)).toMatchObject({
      messages: [{ state: 'same' }, { state: 'changed', fresh: [{ text: 'step 2\npage B' }] }],
      dropped: 0,
    });
  });

  test('messages that were trimmed away are counted', () => {
    const [a, b, c] = ['a', 'b', 'c'].map((text) => said('user', text)) as [Message, Message, Message];
    const { messages, dropped } = newsOf(prompt(rules, b, c), prompt(rules, a, b));
    expect([messages.map(({ state }) => state), dropped]).toEqual([['same', 'same', 'new'], 1]);
  });
});

test('the agent saw what follows its last turn, even where the next turn has been begun for it', () => {
  const messages = [
    rules,
    said('user', 'old'),
    said('assistant', 'click'),
    said('user', 'now'),
    said('assistant', '{'),
  ];
  expect(observationIn(messages).text).toBe('now');
});

test('an id that the model made up marks no line', () => {
  const lines = ['[1] button "Save"', '[12] link "Help"', '- button "Go" [ref=e1]'];
  const chosen = (description: string) => chosenLine(lines, { description, inputs: [] });
  expect(['click [1]', 'click [e1]', 'click [2]'].map(chosen)).toEqual([0, 2, -1]);
});

test("two trees' difference has what was added, removed and changed, under its parents, and not what only moved", () => {
  const node = (role: string, name: string, rest: Partial<UiNode> = {}): UiNode => {
    return { role, name, box: { x: 0, y: 0, width: 9, height: 9 }, ...rest };
  };
  const page = (...children: UiNode[]) => uiOutline(node('document', 'Shop', { children }));
  const form = (value: string) =>
    node('form', '', { children: [node('textbox', 'Name', { value }), node('button', 'Go')] });
  const moved = node('link', 'Help', { box: { x: 5, y: 5, width: 9, height: 9 } });
  const rows = mergeOutlines(
    page(node('text', 'Wait'), form(''), node('link', 'Help')),
    page(form('Ada'), moved, node('text', 'Done')),
  );
  const listed = (side: 'before' | 'both', closed: number[] = []) =>
    linesOf(rows, side, ({ change }) => change !== undefined, new Set(closed)).map(
      ({ row, node }) => `${row.change ?? 'kept'} ${node.kind}`,
    );
  expect(listed('both')).toEqual(['kept document', 'removed text', 'kept form', 'changed textbox', 'added text']);
  expect(listed('before', [2])).toEqual(['kept document', 'removed text', 'kept form']);
});
