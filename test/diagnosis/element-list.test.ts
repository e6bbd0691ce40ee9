import { expect, test } from 'vitest';
import { elementListIn } from '../../diagnosis/align/element-list.ts';
import { user } from './built-run.ts';

const namesOf = (prompt: string, ref: string) => elementListIn([user(prompt)]).list.find(ref)?.names;

test('an empty name is no name, whatever follows it', () => {
  expect(namesOf('[7] textbox "" beside "Town"', '7')).toEqual([]);
});

test("the model's earlier calls are not elements", () => {
  expect(
    namesOf('<input id=0>User</input>\n<input id=1></input>\nSo far: {"action":"type","id":0,"text":"Login"}', '0'),
  ).toEqual(['User']);
});

test.each(['«Pay now»', '“Pay now”', '「Pay now」'])('%s is a name without its marks', (name) => {
  expect(namesOf(`(1) Button ${name}\n(2) Button «Back»`, '1')?.[0]).toBe('Pay now');
});
