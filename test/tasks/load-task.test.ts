import { describe, expect, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { loadTask, loadTasks } from '../../tasks/load-task.ts';
import { Workspace } from '../support/workspace.ts';

const YAML = `surface: web
instruction: |
  Send "héllo"
  to Support.
start: { serve: ./site }
oracle:
  - text: Message sent
`;
const TASK = {
  id: 'greet',
  surface: 'web',
  instruction: 'Send "héllo"\nto Support.',
  start: { serve: './site' },
  oracle: [{ text: 'Message sent' }],
};
const HEAD = 'surface: web\ninstruction: Go.\nstart: { serve: ./site }\n';

function load(content: string | Buffer, name = 'greet.yaml') {
  const space = Workspace.forTest();
  space.write('site/index.html', '');
  return loadTask(space.write(name, content)).task;
}

describe('reading a task', () => {
  test.each([
    ['UTF-8', YAML],
    ['a byte order mark and CRLF', `\uFEFF${YAML.replaceAll('\n', '\r\n')}`],
    ['CR alone', YAML.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\uFEFF${YAML}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${YAML}`, 'utf16le').swap16()],
    ['document markers', `---\n${YAML}---\n`],
    ['a capital in its surface, and a null', `${YAML.replace('web', 'Web')}maxSteps: null`],
    ['one check with no list', YAML.replace('  - text', '  text')],
    ['JSON indented with tabs', JSON.stringify({ $schema: 'task.schema.json', ...TASK }, null, '\t')],
  ])('saved with %s', (_, content) => {
    expect(load(content)).toEqual(TASK);
  });

  test('what looks like a number stays the text that was written', () => {
    const { id, oracle } = load(
      `id: 007\n${HEAD}oracle:\n  - text: 1.50\n  - element: { name: 1e3, value: True, count: 2 }\n  - command: [grep, 0x10]`,
    );
    expect([id, oracle]).toEqual([
      '007',
      [{ text: '1.50' }, { element: { name: '1e3', value: 'True', count: 2 } }, { command: ['grep', '0x10'] }],
    ]);
  });

  test('a number in quotes is still a number', () => {
    expect(load(`${HEAD}maxSteps: '12'`).maxSteps).toBe(12);
  });

  test('an empty oracle is no oracle', () => {
    expect(load(`${HEAD}oracle:\n`).oracle).toEqual([]);
  });

  test.each([
    ['', /greet.yaml:1:1: this is not a task/],
    ['surface: web\nstart: { serve: ./site }', /instruction: is required/],
    [HEAD.replace('web', 'tv'), /:1:1: surface: expected web/],
    [`${HEAD}oracel: []`, /:4:1: oracel: there is no such key/],
    [`${HEAD}timeout: soon`, /:4:1: timeout: write a duration/],
    [`${HEAD}instruction: Again.`, /:4:1: Map keys must be unique/],
    [`${HEAD}oracle:\n  - text: Total: 3`, /:5:11: .*Put quotes round/],
    [`${HEAD}oracle:\n  - text: a\n  - any:\n    - txt: b`, /:7:7: oracle\[1\].any\[0\]: "txt" is not a kind of check/],
    [`${HEAD}oracle:\n  - element: { checked: true }`, /:5:5: oracle\[0\].element: give a role, a name or a selector/],
    [`${HEAD}oracle:\n  - not: { js: "a ===" }`, /:5:12: oracle\[0\].not.js: this is not a JavaScript expression/],
    [HEAD.replace('./site', './gone'), /:3:10: start.serve: .*gone is not a folder/],
    [HEAD.replace('./site', './site, page: a.html?x'), /start.page: .*a.html does not exist/],
    [HEAD.replace('serve: ./site', 'url: example.com'), /start.url: expected an address that starts with http/],
    [`\`\`\`yaml\n${HEAD}\`\`\``, /:1:1: this is a Markdown code fence/],
    [HEAD.replace(' ', '\u00a0'), /:1:1: this line has a no-break space/],
    [`${HEAD}---\n${HEAD}`, /holds several YAML documents/],
    [Buffer.from(YAML, 'latin1'), /greet.yaml:3: this is not UTF-8 text. Save the file as UTF-8/],
  ])('a mistake is named with its place: %j', (content, message) => {
    expect(() => load(content)).toThrow(InputError);
    expect(() => load(content)).toThrow(message);
  });

  test('in a folder a broken task is reported, and ids must differ', () => {
    const space = Workspace.forTest();
    space.write('a/site/index.html', '');
    space.write('a/task.yaml', HEAD);
    expect(loadTasks([space.folder, `${space.folder}/a`]).map(({ task }) => task.id)).toEqual(['a']);
    space.write('a/other.yml', `id: a\n${HEAD}`);
    expect(() => loadTasks([space.folder])).toThrow(/both have the id "a"/);
    space.write('a/other.yml', 'surface: web\ninstruction: [');
    expect(() => loadTasks([space.folder])).toThrow(/other.yml:2/);
  });
});
