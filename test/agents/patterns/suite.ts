import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { RunEvent } from '../../../core/events.ts';
import type { Outcome, Run } from '../../../core/run.ts';
import type { PatternId } from '../../../core/taxonomy.ts';
import { inPackage } from '../../../recorder/package-root.ts';
import { Lab } from '../../../recorder/store/lab.ts';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { Workspace } from '../../support/workspace.ts';
import { Conversation } from './models/conversation.ts';
import { startSlowServer, type SlowServer } from './slow-server.ts';

export interface Case<M> {
  label: PatternId | 'sound';
  variant?: string;
  task: { page: string; instruction: string; oracle: object[] };
  /** The default is `passed` for a sound case, and `failed` for the others. */
  outcome?: Outcome;
  contextWindow?: number;
  /** For the agent's program. */
  options?: object;
  /** `events` gives what the lab has recorded so far. */
  script(model: M, server: SlowServer, events: () => RunEvent[]): Promise<void>;
}

interface Agent<M> {
  name: string;
  command(space: Workspace, options: object): string[];
  model(conversation: Conversation): M;
}

const NO_TELEMETRY = {
  ANONYMIZED_TELEMETRY: 'false',
  BROWSER_USE_CLOUD_SYNC: 'false',
  BROWSER_USE_VERSION_CHECK: 'false',
  BROWSER_USE_DISABLE_EXTENSIONS: '1',
};

/** Records each case once and checks its label. The runs are kept if FAILLAB_TEST_LAB names a lab. */
export function testCases<M>(agent: Agent<M>, cases: Case<M>[]) {
  for (const one of cases) {
    const id = [agent.name, one.label, one.variant].filter(Boolean).join('--');
    test(id, async () => {
      const space = Workspace.forTest();
      const { run, output } = await record(space, id, agent, one);
      expect(run.outcome, output).toBe(one.outcome ?? (one.label === 'sound' ? 'passed' : 'failed'));
      if (one.label === 'sound') expect(run.findings).toEqual([]);
      else expect(run.primary, JSON.stringify(run.findings)).toBe(one.label);
    });
  }
}

async function record<M>(space: Workspace, id: string, agent: Agent<M>, one: Case<M>) {
  const lab = process.env.FAILLAB_TEST_LAB ? new Lab(path.resolve(process.env.FAILLAB_TEST_LAB)) : space.lab;
  const runIds = () => lab.runIds().filter((run) => lab.manifest(run)?.task.id === id);
  for (const earlier of runIds()) fs.rmSync(path.join(lab.runsFolder, earlier), { recursive: true });
  const events = () => runIds().flatMap((run) => lab.events(run));

  const conversation = new Conversation();
  const model = await startScriptedModel(conversation.answer, { contextWindow: one.contextWindow });
  const server = await startSlowServer();
  onTestFinished(async () => void (await Promise.all([model.close(), server.close()])));
  const checkScript = conversation.follow(() => one.script(agent.model(conversation), server, events));

  const { page, ...goal } = one.task;
  const start = { serve: inPackage('test/agents/patterns/site'), page: page.replace('{server}', server.url) };
  const task = space.write('task.json', JSON.stringify({ id, surface: 'web', start, timeout: '10m', ...goal }));
  const command = ['record', task, '--upstream', model.url, '--', ...agent.command(space, one.options ?? {})];
  const run: Run = await space.json(command, { env: { ...NO_TELEMETRY, FAILLAB_DIR: lab.folder } });
  checkScript();
  const output = events().flatMap((event) => (event.type === 'agent.output' ? event.text : []));
  return { run, output: output.join('') };
}
