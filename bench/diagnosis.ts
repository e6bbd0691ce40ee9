// How long a stored run takes to diagnose, from reading its events to its result, at several lengths.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { NewEvent } from '../core/events.ts';
import type { Message } from '../core/model.ts';
import type { UiNode } from '../core/ui.ts';
import { Lab } from '../recorder/store/lab.ts';
import { conclude } from '../replay/conclude.ts';

const LENGTHS = [250, 500, 1000, 2000];
const ROUNDS = 5;
const ROWS = 15;
const LIMIT_MS = 1000;
/** Time for each step in the longest run, against that in the shortest. Quadratic growth would give 8. */
const GROWTH_LIMIT = 1.5;

function screenAt(page: number): UiNode[] {
  const box = (x: number, y: number) => ({ x, y, width: 80, height: 30 });
  const rows = Array.from({ length: ROWS }, (_, row): UiNode[] => [
    { role: 'text', name: `Invoice ${page * ROWS + row}`, box: box(0, 40 * row) },
    { role: 'button', name: `Open ${page * ROWS + row}`, box: box(300, 40 * row), states: ['interactive'] },
  ]);
  return [{ role: 'button', name: 'Next', box: box(600, 0), states: ['interactive'] }, ...rows.flat()];
}

/**
 * A failed run, so that no detector is skipped. Every screen is new, the agent keeps its whole history in each prompt,
 * and one click in 50 misses.
 */
function store(lab: Lab, steps: number): string {
  const lines: string[] = [];
  const emit = (event: NewEvent) =>
    lines.push(JSON.stringify({ id: lines.length + 1, t: lines.length * 50, ...event }));
  const said = (role: Message['role'], parts: Message['parts']) => JSON.stringify({ role, parts });
  const history = [said('user', [{ type: 'text', text: 'Find the unpaid invoice.' }])];
  const viewport = { width: 1280, height: 720 };
  const page = { role: 'document', name: 'Invoices', box: { x: 0, y: 0, ...viewport } };
  emit({ type: 'agent.start' });
  for (let step = 0; step < steps; step++) {
    const screen = screenAt(step);
    const tree = lab.blobs.put(JSON.stringify({ ...page, children: screen }));
    emit({ type: 'snapshot', location: 'http://app/', title: page.name, viewport, tree });
    const listed = screen.map(({ role, name }, at) => (role === 'text' ? name : `[${at}] ${role} "${name}"`));
    const messages = [...history, said('user', [{ type: 'text', text: listed.join('\n') }])];
    const prompt = lab.blobs.put(`{"tools":[{"name":"click"}],"messages":[${messages.join()}]}`);
    const request = emit({
      type: 'model.request',
      dialect: 'openai-chat',
      method: 'POST',
      path: '/',
      stream: false,
      bytes: 1,
      prompt,
    });
    const call = { id: `c${step}`, name: 'click', arguments: '{"index":0}' };
    emit({
      type: 'model.response',
      request,
      source: 'upstream',
      status: 200,
      headers: {},
      reply: { text: '', toolCalls: [call] },
    });
    const [missed, y] = [step % 50 === 49, 15];
    const input = emit({
      type: 'input',
      via: 'device',
      input: { kind: 'pointer', phase: 'down', x: missed ? 900 : 640, y },
    });
    emit({ type: 'hit', input, target: missed ? page : screen[0] });
    emit({ type: 'input', via: 'device', input: { kind: 'pointer', phase: 'up', x: missed ? 900 : 640, y } });
    history.push(
      said('assistant', [{ type: 'tool-call', ...call }]),
      said('tool', [{ type: 'tool-result', callId: call.id, content: [{ type: 'text', text: 'Clicked Next.' }] }]),
    );
  }
  emit({ type: 'agent.exit', code: 0, signal: null });
  emit({ type: 'oracle', passed: false, checks: [] });
  const id = `steps-${steps}`;
  fs.mkdirSync(path.join(lab.runsFolder, id), { recursive: true });
  fs.writeFileSync(path.join(lab.runsFolder, id, 'events.jsonl'), `${lines.join('\n')}\n`);
  return id;
}

function timeOf(lab: Lab, id: string): number {
  const began = performance.now();
  const { primary } = conclude(lab.recording('Find the unpaid invoice.', lab.events(id)), false);
  if (primary !== 'target-grounding-error') throw new Error(`The planted misses were labelled ${primary}.`);
  return performance.now() - began;
}

const lab = new Lab(fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-bench-')));
try {
  const ids = LENGTHS.map((steps) => store(lab, steps));
  const first = timeOf(lab, 'steps-1000');
  const rounds = Array.from({ length: ROUNDS }, () => ids.map((id) => timeOf(lab, id)));
  const medians = ids.map((_, at) => rounds.map((round) => round[at]).sort((a, b) => a - b)[ROUNDS >> 1]);
  const each = medians.map((ms, at) => ms / LENGTHS[at]);
  console.log(`Diagnosing a stored run, with ${ROWS * 2 + 2} elements a screen (median of ${ROUNDS}):`);
  medians.forEach((ms, at) =>
    console.log(
      `${String(LENGTHS[at]).padStart(6)} steps ${ms.toFixed(0).padStart(6)} ms  ${each[at].toFixed(2)} ms a step`,
    ),
  );
  const growth = each[each.length - 1] / each[0];
  console.log(
    `The limit for 1,000 steps is ${LIMIT_MS} ms. The very first, before any code is warm, took ${first.toFixed(0)} ms.`,
  );
  console.log(`Time a step, longest against shortest: ${growth.toFixed(2)} (limit ${GROWTH_LIMIT})`);
  if (medians[LENGTHS.indexOf(1000)] > LIMIT_MS || growth > GROWTH_LIMIT) process.exitCode = 1;
} finally {
  fs.rmSync(lab.folder, { recursive: true, force: true });
}
