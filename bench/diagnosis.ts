// How long a stored run takes to diagnose, from reading its events to its result, at several lengths.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { NewEvent } from '../core/events.ts';
import type { Message } from '../core/model.ts';
import { recentPromptOf, type Recording } from '../core/recording.ts';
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

/** `whole` runs from opening the events to the result. `reading` is the part of it spent on the lab's files. */
function timeOf(lab: Lab, id: string): { whole: number; reading: number } {
  let reading = 0;
  const timed = <T>(read: () => T): T => {
    const began = performance.now();
    const value = read();
    reading += performance.now() - began;
    return value;
  };
  const began = performance.now();
  const stored = lab.recording(
    'Find the unpaid invoice.',
    timed(() => lab.events(id)),
  );
  const recording: Recording = {
    ...stored,
    prompt: (request) => timed(() => stored.prompt(request)),
    recentPrompt: (request) => timed(() => recentPromptOf(stored, request)),
    tree: (snapshot) => timed(() => stored.tree(snapshot)),
  };
  const { primary } = conclude(recording, false);
  if (primary !== 'target-grounding-error') throw new Error(`The planted misses were labelled ${primary}.`);
  return { whole: performance.now() - began, reading };
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];
const ms = (value: number) => `${value.toFixed(0).padStart(7)} ms`;

const lab = new Lab(fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-bench-')));
try {
  const ids = LENGTHS.map((steps) => store(lab, steps));
  const first = timeOf(lab, 'steps-1000');
  const rounds = Array.from({ length: ROUNDS }, () => ids.map((id) => timeOf(lab, id)));
  const rows = LENGTHS.map((steps, at) => ({
    steps,
    whole: median(rounds.map((round) => round[at].whole)),
    diagnosing: median(rounds.map((round) => round[at].whole - round[at].reading)),
  }));
  console.log(`A stored run, with ${ROWS * 2 + 2} elements a screen (median of ${ROUNDS}):`);
  console.log('STEPS  DIAGNOSING  WITH READING ITS FILES');
  for (const { steps, diagnosing, whole } of rows)
    console.log(`${String(steps).padStart(5)}  ${ms(diagnosing)}  ${ms(whole)}`);
  const each = rows.map(({ steps, whole }) => whole / steps);
  const growth = each[each.length - 1] / each[0];
  console.log(
    `Diagnosing 1,000 steps may take ${LIMIT_MS} ms. Before any code was warm, it took ${ms(first.whole - first.reading).trim()}, or ${ms(first.whole).trim()} with reading.`,
  );
  console.log(`Time a step with reading, longest against shortest: ${growth.toFixed(2)} (limit ${GROWTH_LIMIT})`);
  if (rows[LENGTHS.indexOf(1000)].diagnosing > LIMIT_MS || growth > GROWTH_LIMIT) process.exitCode = 1;
} finally {
  fs.rmSync(lab.folder, { recursive: true, force: true });
}
