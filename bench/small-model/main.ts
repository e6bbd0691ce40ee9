// Records a real small model on MiniWoB++ pages, and prints what each run came to.
import { spawnSync } from 'node:child_process';
import { Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../core/errors.ts';
import { UNEXPLAINED } from '../../core/report.ts';
import type { Run } from '../../core/run.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { Scope } from '../../recorder/process/scope.ts';
import { installPages, PAGES, writeTask } from './miniwob.ts';
import { serveSmallModel, SMALL_MODEL } from './model-server.ts';
import { STYLES } from './styles.js';

interface Options {
  dir: string;
  model: string;
  upstream?: string;
  seeds: number;
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function record(task: string, style: string, seed: number, upstream: string, { dir, model }: Options): Run {
  const agent = [process.execPath, inPackage('bench/small-model/agent.js'), style];
  const options = ['--json', '--dir', dir, '--seed', `${seed}`, '--upstream', upstream];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [inPackage('bin/faillab.js'), 'record', task, ...options, '--', ...agent],
    { encoding: 'utf8', env: { ...process.env, OPENAI_MODEL: model } },
  );
  if (status !== 0) throw new InputError(`${task} could not be recorded:\n${stderr}`);
  const run = JSON.parse(stdout) as Run;
  // No reply crashes this agent, so the fault is in the set-up and would spoil every run.
  if (run.outcome === 'crashed' || run.outcome === 'invalid') {
    throw new InputError(
      `Run ${run.id} ended as ${run.outcome}. Check the model server, and see: faillab show ${run.id} --dir ${dir}`,
    );
  }
  return run;
}

const labelOf = ({ primary, outcome }: Run): string => primary ?? (outcome === 'passed' ? 'none' : UNEXPLAINED);

function printTotals(runs: Run[]): void {
  const totals = new Map<string, number>();
  for (const run of runs) {
    const row = `${run.outcome.padEnd(8)} ${labelOf(run)}`;
    totals.set(row, (totals.get(row) ?? 0) + 1);
  }
  console.log(`\n${runs.length} runs`);
  for (const [row, total] of [...totals].sort()) console.log(`${String(total).padStart(4)}  ${row}`);
}

async function main(options: Options, scope: Scope): Promise<void> {
  const upstream = options.upstream ?? (await serveSmallModel(scope));
  const pages = installPages();
  const runs: Run[] = [];
  for (const style of Object.keys(STYLES)) {
    for (const page of PAGES) {
      const task = writeTask(pages, page, style);
      for (let repeat = 0; repeat < options.seeds; repeat++) {
        const run = record(task, style, runs.length + 1, upstream, options);
        runs.push(run);
        console.log(`${run.id}  ${run.task.padEnd(28)} ${run.steps} steps  ${run.outcome.padEnd(8)} ${labelOf(run)}`);
      }
    }
  }
  printTotals(runs);
  console.log(`\nTo read one: faillab show RUN --dir ${options.dir}`);
}

const options = new Command('node bench/run.js small-model')
  .option('--upstream <url>', "an OpenAI-compatible server's base URL, in the place of llama.cpp")
  .option('--model <name>', 'the model to ask that server for', SMALL_MODEL)
  .option('--seeds <n>', 'runs for each page and prompt style', count, 2)
  .option('--dir <folder>', 'the lab to record into', inPackage('.cache', 'small-model', 'lab'))
  .parse()
  .opts<Options>();

const scope = new Scope();
try {
  await main(options, scope);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
} finally {
  await scope.close();
}
