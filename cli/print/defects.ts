import path from 'node:path';
import type { Place, RuleInfo } from '../../core/defects.ts';
import { frameLines, noneExplains, summaryOf, type FoundDefect, type SourceCheck } from '../../core/source-check.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { visible } from '../../core/visible.ts';
import { isWithin } from '../../replay/check/folders.ts';
import { colors, plain, table } from './terminal.ts';

const MOST_PLACES = 6;
const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;

/** As a terminal or an editor can open it from here. */
export function shownPath(folder: string, file: string): string {
  const whole = path.join(folder, file);
  return visible(isWithin(process.cwd(), whole) ? path.relative(process.cwd(), whole) : whole);
}

export function checkLines(check: SourceCheck): string[] {
  const { folder, defects, run } = check;
  const full = (some: FoundDefect[]): string[] => some.flatMap((defect) => [...defectLines(folder, defect), '']);
  const ending = [colors.bold(summaryOf(check)), ...excludedLines(check)];
  if (!run) return [...full(defects), ...ending];

  const others = defects
    .slice(run.explaining)
    .map(({ file, line, rule, pattern }) => [`${shownPath(folder, file)}:${line}`, rule, PATTERNS[pattern].name]);
  return [
    `${colors.bold(`Run ${run.id}`)}  ${plain(run.finding ?? '')}`.trimEnd(),
    '',
    ...(run.explaining > 0 ? full(defects.slice(0, run.explaining)) : [noneExplains(run), '']),
    ...(others.length > 0 ? [colors.bold('Not linked to this run'), ...table(others, '  '), ''] : []),
    ...ending,
  ];
}

function defectLines(folder: string, defect: FoundDefect): string[] {
  const { file, line, column, rule, pattern, message, contract, missingGuard, also, related, because = [] } = defect;
  const places = (all: Place[]): string =>
    all
      .slice(0, MOST_PLACES)
      .map((place) => (place.file === file ? `line ${place.line}` : `${shownPath(folder, place.file)}:${place.line}`))
      .join(', ') + (all.length > MOST_PLACES ? `, and ${all.length - MOST_PLACES} more` : '');
  const facts = [
    ...because.map((reason, index) => [index === 0 ? 'Why' : '', plain(reason)]),
    ['Must hold', contract],
    ['Guard', missingGuard],
    ['Also at', places(also)],
    ['See', places(related)],
  ].flatMap(([label = '', text]) => (text ? [[colors.dim(label), text]] : []));
  return [
    `${colors.bold(`${shownPath(folder, file)}:${line}:${column}`)}  ${colors.yellow(PATTERNS[pattern].name)}  ${colors.dim(rule)}`,
    `  ${visible(message)}`,
    ...codeLines(defect),
    ...table(facts, '  '),
  ];
}

function codeLines(defect: FoundDefect): string[] {
  const lines = frameLines(defect);
  const digits = String(lines.at(-1)?.number).length;
  const gutter = (mark: string, number: number | ''): string =>
    `  ${colors.red(mark)} ${colors.dim(`${String(number).padStart(digits)} |`)}`;
  const width = (text: string): number => [...text.replace(/\p{M}/gu, '').replace(WIDE, '  ')].length;
  return lines.flatMap(({ number, parts }) => {
    const [before = '', marked = '', after = ''] = parts.map((part) => visible(part.replaceAll('\t', '    ')));
    if (number !== defect.line) return `${gutter(' ', number)} ${before}`.trimEnd();
    return [
      `${gutter('>', number)} ${before}${marked}${after}`,
      `${gutter(' ', '')} ${' '.repeat(width(before))}${colors.red('^'.repeat(Math.max(1, width(marked))))}`,
    ];
  });
}

function excludedLines({ excluded }: SourceCheck): string[] {
  const names = excluded
    .filter(({ reason }) => reason !== 'hidden')
    .map(({ file, reason }) => `${visible(file)} (${reason})`);
  const more = names.length > MOST_PLACES ? `, and ${names.length - MOST_PLACES} more that --json lists` : '';
  return names.length > 0 ? [colors.dim(`Left out: ${names.slice(0, MOST_PLACES).join(', ')}${more}.`)] : [];
}

export function ruleLines(rules: readonly RuleInfo[]): string[] {
  const example = (title: string, code: string): string[] => [
    `  ${colors.dim(title)}`,
    ...code
      .trim()
      .split('\n')
      .map((line) => `    ${line}`.trimEnd()),
  ];
  return rules
    .flatMap((rule) => [
      '',
      `${colors.bold(rule.id)}  ${colors.yellow(PATTERNS[rule.pattern].name)}`,
      `  ${rule.contract}`,
      `  ${rule.missingGuard}`,
      ...example('The defect', rule.example.defect),
      ...example('With its guard', rule.example.guard),
    ])
    .slice(1);
}
