import { formatFault } from '../../core/faults.ts';
import { STRESS_VERDICTS, type FaultResult, type StressReport } from '../../core/stress/report.ts';
import {
  describeBaseline,
  describeResult,
  stressHeadline,
  stressNextSteps,
  stressNotes,
  VERDICT_NAMES,
} from '../../core/stress/wording.ts';
import { section } from './run.ts';
import { colors, plain, shellWord, suggestion, table } from './terminal.ts';

export function stressLines(report: StressReport, dir: string | undefined): string[] {
  const { id, source, mode, baseline, results, leftOut, ended } = report;
  const shown = ended === 'always-fails' || ended === 'invalid' ? [] : results;
  const rows = table(shown.map(resultRow));
  const whys = [...new Set(leftOut.map(({ why }) => why))];
  const kindsLeftOut = (why: string): string[] => leftOut.flatMap((each) => (each.why === why ? each.kind : []));
  return [
    `Stress sweep ${colors.bold(id)} of run ${source}, in ${mode} mode`,
    `  ${colors.bold(plain(stressHeadline(report), 1000))}`,
    ...section('With no fault added', [`${describeBaseline(report)}  ${colors.dim(`campaign ${baseline.campaign}`)}`]),
    ...STRESS_VERDICTS.flatMap((verdict) =>
      section(
        VERDICT_NAMES[verdict],
        rows.filter((_, at) => shown[at]?.verdict === verdict),
      ),
    ),
    ...section(
      'Left out',
      whys.map((why) => `${kindsLeftOut(why).join(', ')}: ${why}`),
    ),
    '',
    ...stressNotes(report),
    ...stressNextSteps(report).map(({ why, command }) => `${why}: ${commandLine(command, dir)}`),
  ];
}

function resultRow(result: FaultResult): string[] {
  const { count, detail } = describeResult(result);
  const campaign = (result.confirmed ?? result.tried)?.campaign ?? '';
  return [plain(formatFault(result.fault), 80), colors.dim(campaign), count, plain(detail, 160)];
}

/** `--dir` must come before the agent's words. */
function commandLine(words: string[], dir: string | undefined): string {
  const line = (some: string[]): string => plain(some.map(shellWord).join(' '), Infinity);
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  return `${suggestion(line(words.slice(0, end)), dir)} ${line(words.slice(end))}`.trimEnd();
}
