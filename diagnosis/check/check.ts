// Finds the missing guards in an agent's source. None of that source is ever run.
import type { Defect, Place } from '../../core/defects.ts';
import { placeOf, toolsOf } from './places.ts';
import { declareFile } from './program/declare.ts';
import { Program, type PromptFile } from './program/program.ts';
import type { SourceFile } from './program/scope.ts';
import { RULES } from './rules/list.ts';
import type { Rule, Warning } from './rules/rule.ts';
import { Node } from './syntax/node.ts';
import type { Language, Parsed } from './syntax/parsed.ts';
import { PythonLowering } from './syntax/python.ts';
import { ScriptLowering } from './syntax/script.ts';

/** Warnings of one rule that are no further apart than this are one defect. */
const NEARBY_LINES = 60;

export interface Project {
  files: readonly SourceFile[];
  prompts: readonly PromptFile[];
  /** The folder of each package of a monorepo, by its name. */
  packages: ReadonlyMap<string, string>;
  /** Asked of each warning before nearby ones are merged. */
  isSuppressed?: (rule: Rule, place: Place) => boolean;
}

export function sourceFile(path: string, text: string, language: Language, tree: Parsed): SourceFile {
  const lowering = language === 'python' ? new PythonLowering(text) : new ScriptLowering(text);
  return declareFile(path, text, language, lowering.lower(tree));
}

/** By file and line. Checking links the files to each other, so each can be checked only once. */
export function checkProject(
  { files, prompts, packages, isSuppressed }: Project,
  rules: readonly Rule[] = RULES,
): Defect[] {
  const program = new Program(files, prompts, packages);
  const isAgents = ({ at }: Warning): boolean =>
    !(at instanceof Node) || !at.scope.reaches.size || !program.isScripted(at);
  return rules
    .flatMap((rule) =>
      merged(rule, rule.find(program).filter(isAgents), (place) => isSuppressed?.(rule, place) === true),
    )
    .sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** A group is told by the warning that its rule gave first. */
function merged(rule: Rule, warnings: Warning[], isSuppressed: (place: Place) => boolean): Defect[] {
  const placed = warnings.map((warning, order) => ({ warning, order, place: placeOf(warning.at) }));
  const groups: (typeof placed)[] = [];
  const byPlace = (a: Place, b: Place): number => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
  for (const each of placed.filter(({ place }) => !isSuppressed(place)).sort((a, b) => byPlace(a.place, b.place))) {
    const last = groups.at(-1)?.at(-1)?.place;
    if (last?.file === each.place.file && each.place.line - last.line <= NEARBY_LINES) groups.at(-1)?.push(each);
    else groups.push([each]);
  }
  return groups.map((group) => {
    const { warning, place } = group.reduce((first, each) => (each.order < first.order ? each : first));
    const related = group.flatMap((each) => each.warning.related ?? []);
    const nodes = [...group.flatMap((each) => (each.warning.at instanceof Node ? each.warning.at : [])), ...related];
    const also = distinct(
      group.map((each) => each.place),
      [place],
    );
    const { id, pattern, contract, missingGuard } = rule;
    return {
      rule: id,
      pattern,
      ...place,
      message: warning.message,
      contract,
      missingGuard,
      also,
      related: distinct(related.map(placeOf), [place, ...also]),
      tools: [...new Set(nodes.flatMap(toolsOf))],
    };
  });
}

/** One place for each line. */
function distinct(places: Place[], known: Place[]): Place[] {
  const lines = new Set(known.map(({ file, line }) => `${file}:${line}`));
  return places.filter(({ file, line }) => !lines.has(`${file}:${line}`) && lines.add(`${file}:${line}`));
}
