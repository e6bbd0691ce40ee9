// Exports with no CLI to start, and the real programs that read what was exported.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { JSONReport } from '@playwright/test/reporter';
import { inPackage } from '../../../recorder/package-root.ts';
import { Scope } from '../../../recorder/process/scope.ts';
import { findChromium } from '../../../recorder/programs.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { chooseFormat } from '../../../replay/export/choose-format.ts';
import { prepareExport, saveExport, type ExportOptions } from '../../../replay/export/prepare-export.ts';
import { subjectOf } from '../../../replay/export/subject.ts';
import type { Workspace } from '../../support/workspace.ts';

export async function exported(
  { lab, folder }: Workspace,
  id: string,
  name: string,
  more: Partial<ExportOptions> = {},
) {
  const [scope, file] = [new Scope(), path.join(folder, 'exports', name)];
  try {
    const options = { format: chooseFormat(undefined, name), name, signal: new AbortController().signal, scope };
    const prepared = await prepareExport(lab, subjectOf(new Catalog(lab), id), { ...options, ...more });
    saveExport(prepared, file);
    return { file, ...prepared.summary, text: () => fs.readFileSync(file, 'utf8') };
  } finally {
    await scope.close();
  }
}

/** Runs exported tests where @playwright/test is the only package. `failed` has the first line of each error. */
export async function runSpecs(files: string[], env: NodeJS.ProcessEnv = {}) {
  const folder = path.dirname(files[0]!);
  const installed = path.join(folder, 'node_modules/@playwright/test');
  fs.mkdirSync(path.dirname(installed), { recursive: true });
  if (!fs.existsSync(installed)) fs.symlinkSync(inPackage('node_modules/@playwright/test'), installed, 'junction');
  const names = files.map((file) => path.basename(file));
  const args = [path.join(installed, 'cli.js'), 'test', '--reporter=json', '--workers=1', ...names];
  const options = { cwd: folder, env: { ...process.env, FAILLAB_CHROMIUM: await findChromium(), ...env } };
  const printed = await new Promise<string>((resolve) =>
    execFile(process.execPath, args, { ...options, maxBuffer: 1 << 26 }, (_, stdout) => resolve(stdout)),
  );
  const report = JSON.parse(printed) as JSONReport;
  if (report.errors.length > 0) throw new Error(report.errors[0]!.message);
  return names.map((name) => {
    const [test] = report.suites.find(({ file }) => file === name)!.specs[0]!.tests;
    const { status, errors } = test!.results[0]!;
    const messages = errors.map(({ message }) => stripVTControlCharacters(message));
    const failed = messages.map((message) => message.split('\n')[0]!.replace(/^Error: /, ''));
    return { status, failed, messages, divergences: test!.annotations.filter(({ type }) => type === 'divergence') };
  });
}

/** The checks that did not hold, in the oracle's words. */
export function failedChecks({ checks }: { checks: { ok: boolean; check: string }[] }) {
  return checks.filter(({ ok }) => !ok).map(({ check }) => check);
}
