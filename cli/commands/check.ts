import fs from 'node:fs';
import path from 'node:path';
import type { RuleInfo } from '../../core/defects.ts';
import { codeOf, InputError, messageOf } from '../../core/errors.ts';
import type { SourceCheck } from '../../core/source-check.ts';
import { visible } from '../../core/visible.ts';
import { RULES } from '../../diagnosis/check/rules/list.ts';
import { writeAtomically } from '../../recorder/store/atomic-write.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { Catalog } from '../../replay/catalog.ts';
import { againstRun } from '../../replay/check/against-run.ts';
import { baselineText, readBaseline, type Entry } from '../../replay/check/baseline.ts';
import { checkSource } from '../../replay/check/check-source.ts';
import { LANGUAGES } from '../../replay/check/kinds.ts';
import { cluesOf, type RunClues } from '../../replay/check/run-clues.ts';
import { sarifOf } from '../../replay/check/sarif.ts';
import { EXIT } from '../exit-codes.ts';
import type { CommonOptions } from '../options.ts';
import { checkLines, ruleLines, shownPath } from '../print/defects.ts';
import { counted, printResult, say } from '../print/terminal.ts';

export interface CheckFlags extends CommonOptions {
  check?: boolean;
  run?: string;
  sarif?: string;
  baseline?: string;
  updateBaseline?: boolean;
  rules?: string | true;
}

export async function check(written: string | undefined, options: CheckFlags): Promise<void> {
  if (options.rules !== undefined) return listRules(options.rules, options);
  if (written === undefined) throw new InputError('Name the file or folder to check, as in `faillab check .`');
  if (options.updateBaseline) return updateBaseline(written, options);
  const { sarif, baseline } = options;
  if (baseline !== undefined && !fs.existsSync(baseline))
    throw new InputError(`${baseline} does not exist. Add --update-baseline to make it.`);
  if (sarif !== undefined && isInput(sarif, [written, baseline]))
    throw new InputError(`--sarif would write over ${sarif}. Name a file such as check.sarif.`);

  const clues = options.run === undefined ? undefined : readClues(options.run, options);
  const found = await checkSource(written, { baseline: baseline === undefined ? undefined : readBaseline(baseline) });
  const result = clues ? againstRun(found, clues) : found;
  if (sarif !== undefined) write(sarif, `${JSON.stringify(sarifOf(result, RULES), null, 2)}\n`);
  printResult(options.json, result, () => checkLines(result));
  warn(result);
  if (options.check && result.defects.length > 0) process.exitCode = EXIT.foundFailure;
  else if (options.check && result.files === 0) process.exitCode = EXIT.nothingRan;
}

async function updateBaseline(written: string, { baseline: file, json }: CheckFlags): Promise<void> {
  if (file === undefined) throw new InputError('--update-baseline needs --baseline FILE, to say which file.');
  const isNew = (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) === 0;
  const before = isNew ? [] : readBaseline(file);
  let entries: Entry[] = [];
  const result = await checkSource(written, { baseline: before, onBaseline: (all) => (entries = all) });
  write(file, baselineText(entries));
  const removed = result.baseline?.gone ?? 0;
  const added = entries.length - before.length + removed;
  printResult(json, { ...result, baseline: { known: entries.length, gone: 0, added, removed } }, () => [
    `${visible(file)} accepts ${counted(entries.length, 'warning')}: ${added} added, ${removed} removed.`,
  ]);
  warn(result);
}

function listRules(name: string | true, { json }: CheckFlags): void {
  const rules = RULES.filter(({ id, pattern }) => name === true || id === name || pattern === name).map(
    ({ id, pattern, contract, missingGuard, example }): RuleInfo => ({ id, pattern, contract, missingGuard, example }),
  );
  if (rules.length === 0)
    throw new InputError(`No rule or pattern is called "${name}". \`faillab check --rules\` lists them all.`);
  printResult(json, rules, () => ruleLines(rules));
}

function readClues(run: string, { dir }: CheckFlags): RunClues {
  const lab = new Lab(labFolder(dir));
  return cluesOf(lab, new Catalog(lab).findRun(run));
}

function isInput(file: string, inputs: (string | undefined)[]): boolean {
  const isNamed = inputs.some((input) => input !== undefined && path.resolve(input) === path.resolve(file));
  return isNamed || path.extname(file) in LANGUAGES;
}

function write(file: string, text: string): void {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    // A link or a pipe must not be replaced by a file.
    if (stats && !stats.isFile()) return fs.writeFileSync(file, text);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    writeAtomically(stats ? fs.realpathSync(file) : file, text);
  } catch (error) {
    const why = codeOf(error) === 'EISDIR' ? 'it is a folder' : (codeOf(error) ?? messageOf(error));
    throw new InputError(`Cannot write ${file}: ${why}.`);
  }
}

function warn({ folder, skipped, warnings }: SourceCheck): void {
  for (const { file, reason } of skipped) say(`warning: skipped ${shownPath(folder, file)}: ${visible(reason)}.`);
  for (const warning of warnings) say(`warning: ${visible(warning)}`);
}
