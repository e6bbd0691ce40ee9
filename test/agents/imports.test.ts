import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { missingIn } from '../../core/converted.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { contentOf, startScriptedModel } from '../../tasks/scripted-model.ts';
import { exported, runsOfEachKind } from '../import/atif-runs.ts';
import { framesOf } from '../support/video.ts';
import { Workspace } from '../support/workspace.ts';
import { pythonWith } from './install.ts';

const AGENT = `
import asyncio, os, shutil
os.environ.update(ANONYMIZED_TELEMETRY="false", BROWSER_USE_CLOUD_SYNC="false")
os.environ.update(BROWSER_USE_VERSION_CHECK="false", BROWSER_USE_DISABLE_EXTENSIONS="1")
from browser_use import Agent, Browser, ChatOpenAI

async def main():
    llm = ChatOpenAI(model="scripted", api_key="none")
    agent = Agent(task=os.environ["FAILLAB_INSTRUCTION"], llm=llm, browser=Browser(cdp_url=os.environ["FAILLAB_CDP_URL"]))
    history = await agent.run(max_steps=6)
    history.save_to_file("order/history.json")
    shutil.copytree(agent.agent_directory / "screenshots", "order/screenshots")

asyncio.run(main())
`;

/** Only its validator is run, which needs nothing but pydantic and works on an older Python than the rest. */
function validate(...files: string[]) {
  const pydantic = [
    'pydantic==2.12.5',
    'pydantic-core==2.41.5',
    'annotated-types',
    'typing-extensions',
    'typing-inspection',
  ];
  const python = pythonWith('harbor', ['--no-deps', '--ignore-requires-python', 'harbor==0.26.0', ...pydantic]);
  const script = `import json, sys
from harbor.utils.trajectory_validator import TrajectoryValidator
def errors(file):
    validator = TrajectoryValidator()
    validator.validate(file)
    return validator.errors
print(json.dumps([errors(file) for file in sys.argv[1:]]))`;
  return JSON.parse(execFileSync(python, ['-c', script, ...files], { encoding: 'utf8' })) as string[][];
}

function unzipped(file: string) {
  expect(spawnSync('python3', ['-m', 'zipfile', '-e', file, `${file}.d`]).status).toBe(0);
  return path.join(`${file}.d`, 'trajectory.json');
}

test('a history by the current browser-use imports, and agrees with what the lab saw of the same run', async () => {
  const space = Workspace.forTest();
  const packages = fs.readFileSync(inPackage('examples/browser-use/requirements.txt'), 'utf8').trim().split('\n');
  const agent = [pythonWith('browser-use', packages), space.write('agent.py', AGENT)];
  const html = `<h1>Shop</h1><input type="text" aria-label="Item">
    <button onclick="document.querySelector('h1').textContent = 'Ordered'">Order</button>`;
  const task = space.task(html, {
    instruction: 'Order a café au lait.',
    oracle: [{ text: 'Ordered' }],
    timeout: '10m',
  });
  const turns = [
    (index: (tag: string) => number) => ({ input: { index: index('input'), text: 'café au lait' } }),
    () => ({ click: { index: 9999 } }),
    (index: (tag: string) => number) => ({ click: { index: index('button') } }),
    () => ({ done: { text: 'It is ordered.', success: true } }),
  ];
  const model = await startScriptedModel((request) => {
    const prompt = contentOf(request.messages.at(-1)!);
    const action = turns.shift()?.((tag) => Number(new RegExp(`\\[(\\d+)\\]<${tag}`).exec(prompt)![1]));
    const step = { evaluation_previous_goal: '', memory: 'This is a script.', next_goal: 'Go on', action: [action] };
    return { text: JSON.stringify(action ? step : { reasoning: 'A script.', verdict: true, failure_reason: '' }) };
  });
  const seen = await space.record(task, agent, '--upstream', model.url).finally(() => model.close());
  expect(seen.outcome, space.output(seen)).toBe('passed');

  const [run] = await space.json(['import', 'order']);
  expect(run).toMatchObject({
    task: 'order',
    instruction: seen.instruction,
    outcome: 'unjudged',
    steps: 4,
    actions: [{ type: 'type', text: 'café au lait' }, { type: 'click' }],
    claim: { kind: 'success', text: 'It is ordered.' },
    findings: [],
    notes: [{ pattern: 'observation-hallucination', step: 2 }],
  });
  expect(seen.actions).toMatchObject(run.actions);
  expect(missingIn(run.warnings)).toEqual(['independent screen track', 'oracle', 'whole prompts']);
  expect(framesOf(run.video).length).toBeGreaterThanOrEqual(4);

  const zip = await exported(space, seen.id, 'seen.atif.zip');
  expect(validate(unzipped(zip))).toEqual([[]]);
  const [back] = await space.json(['import', zip]);
  expect(back).toMatchObject({ outcome: 'passed', steps: seen.steps, checks: seen.checks, video: expect.any(String) });
});

test("Harbor's validator takes the ATIF of each kind of run, and refuses one that is spoilt", async () => {
  const space = Workspace.forTest();
  const ids = await runsOfEachKind(space);
  const files = [unzipped(await exported(space, ids.conversation, 'with.atif.zip'))];
  for (const [kind, id] of Object.entries(ids)) files.push(await exported(space, id, `${kind}.json`));
  expect(validate(...files)).toEqual(files.map(() => []));
  const spoilt = space.write('spoilt.json', fs.readFileSync(files[1]!, 'utf8').replace('"step_id": 2', '"step_id": 7'));
  expect(validate(spoilt).join()).toContain('step_id');
});
