import { describeAction } from '../../core/actions.ts';
import { describeFault } from '../../core/faults.ts';
import type { Investigation } from '../../core/investigation.ts';
import { describeMinimization, minimizeHeadline, type MinimizeReport } from '../../core/minimize/report.ts';
import type { NextStep } from '../../core/next-step.ts';
import { describeTally, rateWithInterval } from '../../core/rates.ts';
import type { Run } from '../../core/run.ts';
import { HELD_STILL, triageHeadline, type ModeResult, type TriageReport } from '../../core/triage/report.ts';
import { labelText, outcomeText, section } from './run.ts';
import { stressLines } from './stress.ts';
import { colors, counted, plain, say, shellWord, suggestion, table } from './terminal.ts';

/** A line for each new stage and each run that is kept. On a terminal, the count stands beneath them. */
export function followInvestigation(): (investigation: Investigation, ended?: Run) => void {
  let said = 'Starting';
  return ({ progress: { doing, done, total }, ended: over }, run) => {
    if (over) return;
    const place = colors.dim(`[${total === null ? done : `${String(done).padStart(String(total).length)}/${total}`}]`);
    if (doing !== said) say(`${place} ${(said = doing)}`);
    if (run) say([place, run.id, outcomeText(run), labelText(run), plain(run.problem ?? '', 100)].join('  ').trimEnd());
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${counted(done, 'run')} so far`);
  };
}

/** A stored one: its report, or else how far it came. */
export function investigationLines(investigation: Investigation, dir: string | undefined): string[] {
  const { id, kind, source, progress, problem } = investigation;
  if (investigation.kind === 'triage' && investigation.report) return triageLines(investigation.report, dir);
  if (investigation.kind === 'minimize' && investigation.report) return minimizationLines(investigation.report, dir);
  if (investigation.kind === 'stress' && investigation.report) return stressLines(investigation.report, dir);
  const state = problem ?? `${progress.doing}: ${counted(progress.done, 'run')} so far.`;
  return [`${colors.bold(id)}  faillab ${kind} ${source}`, `  ${plain(state, 1000)}`];
}

export function triageLines(report: TriageReport, dir: string | undefined): string[] {
  const { investigation, source, seed, modes, reasons, doubts, interrupted } = report;
  const ran = modes.filter(({ skipped }) => skipped === undefined);
  const head = ['MODE', 'HOLDS', 'PASSED', 'CAME BACK', '', 'CAMPAIGN'].map(colors.dim);
  return [
    `Triage ${colors.bold(investigation)} of run ${source}, at seed ${seed}`,
    `  ${colors.bold(triageHeadline(report))}${interrupted ? ', from the runs that had ended when it was stopped' : ''}`,
    '',
    ...(ran.length > 0 ? table([head, ...ran.map(modeRow)], '  ') : []),
    ...modes.flatMap(({ mode, skipped }) => (skipped ? colors.dim(`  No ${mode} rate. ${plain(skipped)}`) : [])),
    ...section('Why', sentences(reasons)),
    ...section('What this cannot show', sentences(doubts)),
    ...nextLines(report.next, dir),
  ];
}

export function minimizationLines(report: MinimizeReport, dir: string | undefined): string[] {
  const { id, source, kept, faults } = report;
  const rows = kept.map((action) => [
    colors.dim(String(action.number).padStart(String(report.before).length)),
    plain(describeAction(action), 120),
    action.about ? colors.yellow('← the failure is about this') : '',
  ]);
  return [
    `${colors.bold(minimizeHeadline(report))}${id ? `, stored as run ${colors.bold(id)}` : ''}`,
    ...section(`Actions, numbered as in run ${source}`, table(rows)),
    ...section('Faults', sentences(faults.after.map(describeFault))),
    '',
    ...sentences(describeMinimization(report)),
    ...nextLines(report.next, dir),
  ];
}

function modeRow({ mode, campaign, valid, passed, reproduced }: ModeResult): string[] {
  const rate = rateWithInterval({ count: reproduced, of: valid });
  return [
    mode,
    HELD_STILL[mode],
    describeTally({ count: passed, of: valid }),
    colors.bold(`${reproduced} of ${valid}`),
    rate,
    campaign ?? '',
  ];
}

function sentences(texts: string[]): string[] {
  return texts.map((text) => plain(text, 1000));
}

function nextLines({ why, command }: NextStep, dir: string | undefined): string[] {
  return ['', `${plain(why)}: ${suggestion(plain(command.map(shellWord).join(' ')), dir)}`];
}
