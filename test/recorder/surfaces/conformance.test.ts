// What every surface must do alike, so that nothing above the surfaces needs to know which it has.
import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ofType } from '../../../core/events.ts';
import { stepsOf } from '../../../core/steps.ts';
import { contains, flatten, hasState } from '../../../core/ui.ts';
import { onPath } from '../../../recorder/programs.ts';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { watchLeftovers } from '../../support/leftovers.ts';
import { framesOf } from '../../support/video.ts';
import { Workspace } from '../../support/workspace.ts';

const PAGE = `<title>Notes</title><meta name="viewport" content="width=device-width">
  <textarea aria-label="Note" style="width: 100%; height: 250px" onkeydown="if (event.key === 'Enter') saved.textContent = 'Saved ' + value"></textarea><p id="saved">`;
const SHELL = `import { execFileSync } from 'node:child_process'; const run = (line) => execFileSync('sh', ['-c', line]);`;
const ASK = `const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST', body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content: 'Which word?' }] }) });
  const word = (await reply.json()).choices[0].message.content;`;
const WORD = 'Hello@9';

/** On each: click an empty field, type a word, and press a key that saves it. */
const SURFACES = [
  {
    surface: 'web',
    programs: [],
    task: { oracle: [{ text: `Saved ${WORD}` }, { window: 'Notes' }] },
    agent: (space: Workspace, code: string) => space.agent(code),
    type: `await page.mouse.click(200, 200); await page.keyboard.type(word)`,
    save: `await page.keyboard.press('Enter')`,
    key: 'Enter',
  },
  {
    surface: 'desktop',
    programs: ['Xvfb', 'openbox', 'mousepad', 'xdotool'],
    task: {
      start: { command: ['mousepad', 'note.txt'] },
      files: { 'note.txt': '' },
      oracle: [{ file: 'note.txt', equals: WORD }, { window: 'note.txt - Mousepad' }],
    },
    agent: (space: Workspace, code: string) => space.script(`${SHELL} ${code}`),
    type: `run('xdotool getactivewindow mousemove --window %1 200 200 click 1 && xdotool type ' + word)`,
    save: `run('xdotool key ctrl+s')`,
    key: 'Control+s',
  },
  {
    surface: 'mobile',
    programs: ['adb'],
    task: { oracle: [{ text: `Saved ${WORD}` }, { js: 'saved.textContent' }] },
    agent: (space: Workspace, code: string) => space.script(`${SHELL} ${code}`),
    type: `run('adb shell input tap 200 300 && adb shell input text ' + word)`,
    save: `run('adb shell input keyevent ENTER')`,
    key: 'Enter',
  },
];

for (const { surface, programs, task, agent, type, save, key } of SURFACES) {
  const lacking = programs.filter((program) => !onPath(program));
  const taskIn = (space: Workspace, fields = {}) => {
    const oracle = [...task.oracle, { element: { role: 'textbox', focused: true } }];
    return space.task(PAGE, { surface, ...task, oracle, ...fields });
  };
  const typeAndHang = `const word = '${WORD}'; ${type}; console.log('typed'); await new Promise(() => setInterval(() => {}, 1000))`;

  describe.skipIf(lacking.length > 0)(
    `the ${surface} surface${lacking.length > 0 ? ` (needs ${lacking})` : ''}`,
    () => {
      describe('a recorded run', () => {
        let space: Workspace;
        let run;
        beforeAll(async () => {
          space = new Workspace();
          const model = await startScriptedModel(() => ({ text: WORD }));
          run = await space
            .record(taskIn(space), agent(space, `${ASK} ${type}; ${save}`), '--upstream', model.url)
            .finally(() => model.close());
        });
        afterAll(() => space.remove());

        test('has whole gestures with their targets, and a verdict', () => {
          expect(run, JSON.stringify([run.problem, run.checks])).toMatchObject({
            surface,
            outcome: 'passed',
            warnings: [],
            findings: [],
            steps: 1,
          });
          expect(run.actions.map(({ type, text, target }) => [type, text, target?.role])).toEqual([
            ['click', undefined, 'textbox'],
            ['type', WORD, 'textbox'],
            ['key', key, 'textbox'],
          ]);
        });

        test('has a tree from before and after each action, in the units of its input', () => {
          const recording = space.lab.recording('', space.lab.events(run.id));
          const [click, , pressed] = stepsOf(recording.events)[0].actions;
          const field = (snapshot) => flatten(recording.tree(snapshot)!).find((node) => hasState(node, 'editable'))!;
          expect([field(click.before).value ?? '', field(pressed.after).value?.trim()]).toEqual(['', WORD]);
          expect([field(click.before).box, click.target!.box].map((box) => contains(box, click.point!))).toEqual([
            true,
            true,
          ]);
          expect(ofType(recording.events, 'value').at(-1)?.target.value?.trim()).toBe(WORD);
          expect(ofType(recording.events, 'window')[0]).toMatchObject({ window: 'w1', change: 'open' });
          expect(ofType(recording.events, 'focus').at(-1)?.target?.role).toBe('textbox');
        });

        test("has a video of the screen's shape that spans the agent's time", () => {
          const [[video], [start], [exit], [snapshot]] = (
            ['video', 'agent.start', 'agent.exit', 'snapshot'] as const
          ).map((kind) => space.events(run, kind));
          expect(video.width / video.height).toBeCloseTo(snapshot.viewport.width / snapshot.viewport.height, 1);
          expect(video.t).toBeLessThan(start.t);
          expect(video.t + framesOf(run.video).at(-1)!.ms).toBeGreaterThan(exit.t);
        });

        test.each(['actions', 'cassette'])(
          'replays in %s mode, side by side and from fresh state, leaving nothing',
          async (mode) => {
            const leftovers = watchLeftovers();
            const campaign = await space.json(['replay', run.id, '--mode', mode, '-n', '2', '--jobs', '2'], {
              env: leftovers.env,
            });
            expect(campaign.runs).toMatchObject(
              Array(2).fill({ outcome: 'passed', actions: run.actions, divergences: [] }),
            );
            expect(campaign.reproduced).toBe(2);
            await expect.poll(leftovers.list).toEqual([]);
          },
        );
      });

      test('a timeout leaves nothing, and the oracle says what it saw', async () => {
        const space = Workspace.forTest();
        const leftovers = watchLeftovers();
        const args = ['record', taskIn(space, { timeout: 1 }), '--', ...space.script('setInterval(() => {}, 1000)')];
        const run = await space.json(args, { env: leftovers.env });
        expect(run).toMatchObject({ outcome: 'timeout', actions: [] });
        expect(run.checks[0]).toMatchObject({ ok: false, saw: expect.any(String) });
        expect(run.checks.filter(({ error }) => error)).toEqual([]);
        await expect.poll(leftovers.list).toEqual([]);
      });

      test('kill -9 leaves nothing but a run that opens', async () => {
        const space = Workspace.forTest();
        const leftovers = watchLeftovers();
        const lab = space.start(['record', taskIn(space), '--', ...agent(space, typeAndHang)], leftovers.env);
        await expect.poll(() => lab.output.stderr).toContain('typed');
        const [id] = space.lab.runIds();
        await expect.poll(() => space.events({ id }, 'value').at(-1)?.target.value).toBe(WORD);
        await expect.poll(() => framesOf(space.lab.video(id) ?? '').length).toBeGreaterThan(0);
        const sockets = leftovers.displaySockets();
        expect(sockets).toHaveLength(surface === 'desktop' ? 1 : 0);

        lab.child.kill('SIGKILL');
        await lab.ended;
        await expect.poll(leftovers.list).toEqual([]);
        expect(
          sockets.filter(({ file, made }) => fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs === made),
        ).toEqual([]);
        const run = await space.json(['show', id]);
        expect(run).toMatchObject({
          outcome: 'interrupted',
          actions: [{ type: 'click' }, { type: 'type', text: WORD }],
        });
        expect(framesOf(run.video).length).toBeGreaterThan(0);
      });
    },
  );
}
