import { InputError } from '../../core/errors.ts';
import type { Run } from '../../core/run.ts';
import { Lab, labFolder } from '../../recorder/store/lab.ts';
import { LabelStore } from '../../recorder/store/labels.ts';
import { Catalog } from '../../replay/catalog.ts';
import { diagnoseAgain } from '../../replay/diagnose-again.ts';
import { withModelLabels, type LabelledRun } from '../../replay/model-labels.ts';
import { EXIT } from '../exit-codes.ts';
import { judgeOf, judgeRuns, type JudgeOptions } from '../judging.ts';
import type { CommonOptions } from '../options.ts';
import { changesOf } from '../print/changes.ts';
import { labelText, modelLabelLine, outcomeText, runLines, section } from '../print/run.ts';
import { colors, counted, plain, printResult, say } from '../print/terminal.ts';

export interface DiagnoseOptions extends CommonOptions, JudgeOptions {
  all?: boolean;
}

export async function diagnose(written: string[], options: DiagnoseOptions): Promise<void> {
  if (options.all && written.length > 0) throw new InputError('Give either runs or --all, not both.');
  if (!options.all && written.length === 0)
    throw new InputError("Say which runs to diagnose: a run's id, `last`, a campaign's id, or --all.");
  const judge = options.judge ? judgeOf(options) : undefined;
  const lab = new Lab(labFolder(options.dir));
  const catalog = new Catalog(lab);
  // A campaign's replays are compared with their source, so the same detectors must have labelled both.
  const sources = written.flatMap((id) => catalog.sourceOf(id) ?? []);
  const { items, problems } = options.all ? catalog.runs() : catalog.select([...written, ...sources]);
  const single = written.length === 1 && !catalog.isCampaign(written[0] ?? '');

  const changes = new Map<string, string[]>();
  const fresh = items.flatMap((before): Run[] => {
    try {
      const after = diagnoseAgain(lab, before);
      changes.set(after.id, changesOf(before, after));
      return [after];
    } catch (error) {
      if (single || !(error instanceof InputError)) throw error;
      problems.push(error.message);
      return [];
    }
  });
  for (const problem of problems) say(`warning: ${problem}`);

  const store = new LabelStore(lab.folder);
  if (judge) process.exitCode = await judgeRuns(judge, lab, store, fresh, single);
  else if (fresh.length === 0 && problems.length > 0) process.exitCode = EXIT.badInput;
  const runs = withModelLabels(store, fresh).map((run) => ({ ...run, changes: changes.get(run.id) ?? [] }));
  const [only] = single ? runs : [];
  printResult(options.json, only ?? runs, () => (only ? oneLines(only) : manyLines(runs, judge !== undefined)));
}

type Diagnosed = LabelledRun & { changes: string[] };

function isKept({ outcome }: Run): boolean {
  return outcome === 'interrupted' || outcome === 'invalid';
}

function oneLines(run: Diagnosed): string[] {
  const same = isKept(run) ? `An ${run.outcome} run is kept as it is.` : 'Nothing changed.';
  return [...runLines(run), ...(run.changes.length > 0 ? section('Changed', run.changes) : ['', same])];
}

function manyLines(runs: Diagnosed[], judged: boolean): string[] {
  const changed = runs.filter(({ changes }) => changes.length > 0).length;
  const kept = runs.filter(isKept).length;
  return [
    ...runs.flatMap((run) => {
      const details = [...run.changes, ...(judged ? (run.modelLabels ?? []).map(modelLabelLine) : [])];
      const title = [colors.bold(run.id), plain(run.task, 40), outcomeText(run), labelText(run)].join('  ').trimEnd();
      return details.length > 0 ? [title, ...details.map((line) => `  ${line}`), ''] : [];
    }),
    `Diagnosed ${counted(runs.length - kept, 'run')}: ${changed === 0 ? 'none' : changed} changed.` +
      (kept > 0 ? ` Kept ${counted(kept, 'interrupted or invalid run')} as stored.` : ''),
  ];
}
