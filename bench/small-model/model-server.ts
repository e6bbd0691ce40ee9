import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../core/errors.ts';
import { listenOnLoopback, LOOPBACK } from '../../recorder/loopback.ts';
import { inPackage } from '../../recorder/package-root.ts';
import type { Scope } from '../../recorder/process/scope.ts';
import { onPath } from '../../recorder/programs.ts';
import { pythonWith } from '../../test/agents/install.ts';

export const SMALL_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const START_LIMIT_MS = 120_000;

/** Serves the model with llama.cpp while the scope is open, and gives its URL. The first call downloads it. */
export async function serveSmallModel(scope: Scope): Promise<string> {
  const program = onPath('llama-server');
  if (!program) {
    throw new InputError(
      'llama-server is not on PATH. Install llama.cpp (Homebrew, winget and conda-forge have it), or give --upstream URL.',
    );
  }
  const [file, port] = [convertedModel(), await freePort()];
  const log = inPackage('.cache', 'small-model', 'server.log');
  // One thread and one slot: the browser needs the other cores, and a single slot keeps the examples cached.
  const options = `--host ${LOOPBACK} --port ${port} --threads 1 --parallel 1 --ctx-size 2048`.split(' ');
  const output = fs.openSync(log, 'w');
  const { child } = scope.spawn(program, ['--model', file, ...options], { stdio: ['ignore', output, output] });

  const url = `http://${LOOPBACK}:${port}/v1`;
  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || Date.now() > deadline)
      throw new InputError(`llama-server did not start. See ${log}.`);
    await sleep(200);
  }
  return url;
}

function convertedModel(): string {
  const file = inPackage('.cache', 'small-model', `${path.basename(SMALL_MODEL)}.gguf`);
  if (!fs.existsSync(file)) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const packages = fs.readFileSync(inPackage('bench/small-model/requirements.txt'), 'utf8').trim().split(/\s+/);
    execFileSync(pythonWith('gguf', packages), [inPackage('bench/small-model/convert.py'), SMALL_MODEL, file], {
      stdio: 'inherit',
      env: { ...process.env, HF_HUB_DISABLE_TELEMETRY: '1' },
    });
  }
  return file;
}

async function freePort(): Promise<number> {
  const probe = createServer();
  const port = await listenOnLoopback(probe);
  await new Promise((resolve) => probe.close(resolve));
  return port;
}
