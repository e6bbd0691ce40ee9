import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { ofType, type EventType } from '../../../../core/events.ts';
import { flatten } from '../../../../core/ui.ts';
import { onPath } from '../../../../recorder/programs.ts';
import type { Workspace } from '../../../support/workspace.ts';

export const hasDesktop =
  process.platform === 'linux' && ['Xvfb', 'openbox', 'dbus-daemon', 'xdotool', 'mousepad', 'galculator'].every(onPath);

export const TEXT = 'a@b:_? é 日本';
export const click = (role: string, name = '') => ({ type: 'click', target: { role, name } });
export const typed = (text: string) => ({ type: 'type', text, target: { role: 'textbox', name: '' } });
export const key = (text: string) => ({ type: 'key', text, target: { role: 'textbox', name: '' } });

/** A task that opens an empty note.txt in mousepad, whose text field has the focus and covers the screen's middle. */
export function noteTask(workspace: Workspace, fields: object = {}) {
  const start = { command: ['mousepad', 'note.txt'] };
  const task = { id: 'note', surface: 'desktop', instruction: 'Write.', files: { 'note.txt': '' }, start, ...fields };
  return workspace.write('task.json', JSON.stringify({ settle: 0.2, ...task }));
}

/** Starts a run whose agent only waits, so that a test can act in its place and see the recording as it grows. */
export async function takeOver(workspace: Workspace, task: string, labEnv: NodeJS.ProcessEnv = {}, verb = ['record']) {
  const agent = workspace.script(`import fs from 'node:fs';
    fs.writeFileSync('env.tmp', JSON.stringify(process.env));
    fs.renameSync('env.tmp', 'env.json');
    setInterval(() => fs.existsSync('done') && process.exit(), 20);`);
  const lab = workspace.start([...verb, '--json', task, '--', ...agent], labEnv);
  onTestFinished(async () => void (lab.child.kill(), await lab.ended));
  const envFile = path.join(workspace.folder, 'env.json');
  await expect.poll(() => fs.existsSync(envFile) || (lab.child.exitCode !== null && lab.output)).toBe(true);
  // Without the mark by which the lab finds what the agent started.
  const given = Object.entries<string>(JSON.parse(fs.readFileSync(envFile, 'utf8')));
  const env = Object.fromEntries([
    ...given.filter(([name]) => !name.startsWith('FAILLAB_TREE')),
    ['LC_ALL', 'C.UTF-8'],
  ]);
  const [id = ''] = fs.readdirSync(path.join(workspace.lab.folder, 'runs'));

  const events = <T extends EventType>(type: T) => ofType(workspace.lab.events(id), type);
  const shown = () => {
    const tree = workspace.lab.recording('', []).tree(events('snapshot').at(-1)!);
    return tree ? flatten(tree) : [];
  };
  const xdotool = async (...args: (string | number)[]) =>
    (await promisify(execFile)('xdotool', args.map(String), { env })).stdout.trim();
  const middleOf = async (role: string, name: string) => {
    const find = () => shown().findLast((node) => node.role === role && node.name === name);
    await expect.poll(find, { message: `${role} ${name}` }).toBeDefined();
    const { x, y, width, height } = find()!.box;
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  };
  const result = async () => JSON.parse((await lab.ended).stdout);
  return {
    id,
    env,
    lab,
    events,
    shown,
    xdotool,
    middleOf,
    result,
    click: async (role: string, name: string) => xdotool('mousemove', ...(await middleOf(role, name)), 'click', 1),
    finish: () => (workspace.write('done', ''), result()),
  };
}
