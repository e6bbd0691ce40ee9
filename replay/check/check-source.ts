// Checks a file or a folder for missing guards. Nothing in it is run.
import path from 'node:path';
import type { Place } from '../../core/defects.ts';
import { messageOf } from '../../core/errors.ts';
import type { FoundDefect, Frame, SourceCheck } from '../../core/source-check.ts';
import { checkProject } from '../../diagnosis/check/check.ts';
import { RULES } from '../../diagnosis/check/rules/list.ts';
import type { Rule } from '../../diagnosis/check/rules/rule.ts';
import { Baseline, entryOf, keyOf, type Entry } from './baseline.ts';
import { checkoutOf, isWithin, pathFrom } from './folders.ts';
import { readProject } from './read-project.ts';
import { Suppressions } from './suppressions.ts';

const LINES_ROUND = 2;
const LONGEST_LINE = 2000;

export interface CheckOptions {
  /** Warnings that are not to be reported. */
  baseline?: readonly Entry[];
  /** Is given the baseline that would accept all that is there now. It keeps the entries of files that were not checked. */
  onBaseline?: (entries: Entry[]) => void;
  rules?: readonly Rule[];
}

export async function checkSource(written: string, options: CheckOptions = {}): Promise<SourceCheck> {
  const project = await readProject(written);
  const { named, folder, root, only } = project;
  const checkout = checkoutOf(folder);
  const shown = (file: string): string => pathFrom(folder, path.join(root, file)) + (file.endsWith('/') ? '/' : '');
  const moved = <T extends { file: string }>(item: T): T => ({ ...item, file: shown(item.file) });
  const checked = [...project.files, ...project.prompts].filter((file) => only === undefined || file.path === only);
  const texts = new Map(checked.map((file) => [file.path, file.text.replace(/\n$/, '').split('\n')]));
  const entryAt = (rule: string, { file, line, function: name }: Place): Entry =>
    entryOf(rule, pathFrom(checkout, path.join(root, file)), name, texts.get(file)?.[line - 1] ?? '');

  const warnings: string[] = [];
  const suppressions = new Suppressions(texts, RULES);
  const baseline = new Baseline(options.baseline ?? []);
  const present = new Map<string, Entry>();
  const isSuppressed = (rule: Rule, place: Place): boolean => {
    if (!texts.has(place.file) || suppressions.hides(rule, place)) return true;
    const entry = entryAt(rule.id, place);
    present.set(`${rule.id} ${place.file}:${place.line}`, entry);
    return baseline.hides(entry, place.line) || options.onBaseline !== undefined;
  };
  const rules = (options.rules ?? RULES).map((rule) => contained(rule, warnings));
  const repeats = new Map<string, number>();
  const defects = checkProject({ ...project, isSuppressed }, rules).map((defect): FoundDefect => {
    const key = keyOf(entryAt(defect.rule, defect));
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    return {
      ...moved(defect),
      also: defect.also.map(moved),
      related: defect.related.map(moved),
      fingerprint: `${key}:${repeats.get(key)}`,
      frame: frameOf(texts.get(defect.file) ?? [], defect.line),
    };
  });

  const wasLookedFor = ({ file }: Entry): boolean =>
    isWithin(named, path.join(checkout, file)) &&
    !project.skipped.some((each) => isWithin(path.join(root, each.file), path.join(checkout, file)));
  options.onBaseline?.([...(options.baseline ?? []).filter((entry) => !wasLookedFor(entry)), ...present.values()]);
  return {
    folder,
    defects,
    skipped: project.skipped.map(moved),
    excluded: project.excluded.map(moved),
    suppressed: suppressions.suppressed.map(moved),
    warnings: [...warnings, ...suppressions.warnings(shown)],
    files: texts.size,
    lines: [...texts.values()].reduce((sum, lines) => sum + lines.length, 0),
    baseline: options.baseline && { known: baseline.known, gone: baseline.unused.filter(wasLookedFor).length },
  };
}

/** A rule that fails does not take the others' results with it. */
function contained(rule: Rule, warnings: string[]): Rule {
  return {
    ...rule,
    find(program) {
      try {
        return rule.find(program);
      } catch (error) {
        warnings.push(`The rule ${rule.id} failed, so its defects are missing: ${messageOf(error)}`);
        return [];
      }
    },
  };
}

function frameOf(lines: string[], line: number): Frame {
  const first = Math.max(1, line - LINES_ROUND);
  return { first, lines: lines.slice(first - 1, line + LINES_ROUND).map((text) => text.slice(0, LONGEST_LINE)) };
}
