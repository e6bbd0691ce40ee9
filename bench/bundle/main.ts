// The size of a 3-minute run's bundle. docs/bundles.md says what the figures mean.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { interruptSignal } from '../../cli/interrupt.ts';
import { formatSize } from '../../core/file-size.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { Scope } from '../../recorder/process/scope.ts';
import { Lab } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import { bundleFormat } from '../../replay/export/formats/bundle.ts';
import { prepareExport } from '../../replay/export/prepare-export.ts';
import { subjectOf } from '../../replay/export/subject.ts';
import { planLive } from '../../replay/plan.ts';
import { recordRun } from '../../replay/record-run.ts';
import { loadTask } from '../../tasks/load-task.ts';
import { startScriptedModel, type Script } from '../../tasks/scripted-model.ts';
import { PAGES, writeShop } from './shop.ts';

const TARGET_BYTES = 10e6;
const RUN_MS = 180_000;
const THINKING_MS = 5000;

const [scope, signal] = [new Scope(), interruptSignal()];
const folder = process.argv[2] ? path.resolve(process.argv[2]) : scope.tempFolder();

function browsing(): Script {
  let began: number | undefined;
  return async ({ messages }) => {
    began ??= Date.now();
    await setTimeout(THINKING_MS);
    const step = messages.length - 2;
    const moves = [
      { action: 'type', text: 'folding chair' },
      { action: 'scroll' },
      { action: 'scroll' },
      { action: 'click', text: `Aisle ${Math.ceil(step / 4) % PAGES}` },
    ];
    return { text: JSON.stringify(Date.now() - began > RUN_MS ? { action: 'done' } : moves[step % moves.length]) };
  };
}

async function measure(name: string, photos: boolean): Promise<string> {
  await writeShop(path.join(folder, name), photos, signal);
  const start = { serve: `./${name}`, page: '0.html' };
  const task = { surface: 'web', instruction: 'Buy a chair.', start, timeout: '4m', oracle: [{ text: 'Ordered' }] };
  const file = path.join(folder, `${name}.json`);
  fs.writeFileSync(file, JSON.stringify(task));
  const model = await startScriptedModel(browsing());
  scope.defer(() => model.close());
  const lab = new Lab(path.join(folder, 'lab'));
  const agent = [process.execPath, inPackage('bench/bundle/agent.js')];
  const run = await recordRun(lab, await planLive(loadTask(file), agent, { upstream: model.url }), { signal });
  if (run.outcome !== 'failed') throw new Error(`The run on ${name} ended as ${run.outcome}: ${run.problem}`);
  const subject = subjectOf(new Catalog(lab), run.id);
  const sizeWithin = async (maxBytes?: number): Promise<{ bytes: number; text: string }> => {
    const options = { format: bundleFormat, name: 'run.zip', maxBytes, signal, scope };
    const { bytes, notes } = (await prepareExport(lab, subject, options)).summary;
    return { bytes, text: [`${formatSize(bytes)}.`, ...notes].join(' ') };
  };
  const usual = await sizeWithin();
  const line = `${name}: ${Math.round(run.durationMs / 1000)} s, ${run.steps} steps, ${usual.text}`;
  if (usual.bytes < TARGET_BYTES) return line;
  // PNGs of photographs cannot be that small, so only the other shop must be as it was recorded.
  if (!photos) process.exitCode = 1;
  return `${line}\n  With --max-size ${formatSize(TARGET_BYTES)}: ${(await sizeWithin(TARGET_BYTES)).text}`;
}

try {
  console.log((await Promise.all([measure('text', false), measure('photos', true)])).join('\n'));
} finally {
  await scope.close();
}
