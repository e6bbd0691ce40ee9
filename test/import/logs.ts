// Small logs in the shapes that other tools write.
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { PNG } from 'pngjs';
import yazl from 'yazl';
import { inPackage } from '../../recorder/package-root.ts';
import { Catalog } from '../../replay/catalog.ts';
import { importFiles } from '../../replay/import-files.ts';
import type { Workspace } from '../support/workspace.ts';

/** Real files, which are not ours to keep. */
export const SAMPLES = inPackage('..', 'shared', 'samples');
export const HAS_SAMPLES = fs.existsSync(SAMPLES);

export function png(grey: number) {
  const picture = new PNG({ width: 64, height: 48 });
  for (let at = 0; at < picture.data.length; at += 4) picture.data.set([grey, grey, grey, 255], at);
  return PNG.sync.write(picture);
}

export function zipOf(files: Record<string, string | Buffer>) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

export function lines(rows: unknown[]) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

interface Turn {
  action: object[];
  result?: object[];
  goal?: string;
  state?: object;
}

export const DONE: Turn = {
  action: [{ done: { text: 'Ordered the café au lait.', success: true } }],
  result: [{ is_done: true, success: true }],
};

export function history(...turns: Turn[]) {
  const items = turns.map(({ action, result = action.map(() => ({})), goal = 'Go on', state }, at) => ({
    model_output: { evaluation_previous_goal: 'Fine', memory: '', next_goal: goal, action },
    result,
    state: { url: 'https://shop.example/', title: 'Shop', interacted_element: [null], ...state },
    metadata: { step_start_time: 1_767_225_600 + at * 2, step_end_time: 1_767_225_602 + at * 2, step_number: at + 1 },
    state_message: '<user_request>\nOrder a café au lait.\n</user_request>\n<browser_state>[3]<button>Order</button>',
  }));
  return JSON.stringify({ history: items }, null, 2);
}

export const ORDER = history({ action: [{ input: { index: 2, text: 'café' } }, { click: { index: 3 } }] }, DONE);

export function osworldRows(...actions: unknown[]) {
  return actions.map((action, at) => ({
    step_num: at + 1,
    action_timestamp: `20260122@1443${10 + at * 4}`,
    action,
    response: 'I will do the next thing.',
    reward: 0,
    done: action === 'DONE',
    info: {},
    screenshot_file: `step_${at + 1}.png`,
  }));
}

export const EPISODE = osworldRows('pyautogui.click(120, 40)', "pyautogui.typewrite('naïve')", 'DONE');

export const TRAJECTORY = {
  schema_version: 'ATIF-v1.6',
  session_id: 's',
  agent: { name: 'clicker', version: '2.1', model_name: 'scripted' },
  steps: [
    { step_id: 1, timestamp: '2026-01-01T10:00:00Z', source: 'user', message: 'Open the menü.' },
    {
      step_id: 2,
      timestamp: '2026-01-01T11:00:03+01:00',
      source: 'agent',
      message: 'Opening it.',
      tool_calls: [{ tool_call_id: 'a', function_name: 'browser_click', arguments: { ref: 'e4' } }],
      observation: { results: [{ source_call_id: 'a', content: 'Clicked' }] },
      metrics: { prompt_tokens: 50, completion_tokens: 7 },
    },
    { step_id: 3, timestamp: '2026-01-01T10:00:05', source: 'agent', message: 'Done: the menu is open.' },
  ],
};

export const TRACE = [
  { type: 'context-options', version: 7, browserName: 'chromium', wallTime: 1_767_225_600_000, monotonicTime: 100 },
  { type: 'before', callId: 'call@1', startTime: 200, class: 'Frame', method: 'fill', params: { value: 'thé' } },
  { type: 'after', callId: 'call@1', endTime: 300 },
  { type: 'before', callId: 'call@2', startTime: 400, class: 'Frame', method: 'click', params: { selector: '#pay' } },
  { type: 'log', callId: 'call@2', time: 500, message: '<div id="banner"> intercepts pointer events' },
  { type: 'after', callId: 'call@2', endTime: 900, error: { message: 'Timeout 500ms exceeded.' } },
];

/** Imports within this process. */
export async function bring({ lab, folder }: Pick<Workspace, 'lab' | 'folder'>, ...paths: string[]) {
  const report = await importFiles(lab, paths, { cwd: folder });
  const runs = report.files.flatMap((file) => file.runs).map((id) => new Catalog(lab).findRun(id));
  return { ...report, runs, run: runs[0]!, problem: report.files[0]?.problem };
}
