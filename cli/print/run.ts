import { describeAction, summarizeAction } from '../../core/actions.ts';
import { formatDuration } from '../../core/duration.ts';
import type { CheckResult } from '../../core/oracle.ts';
import type { Finding, Run } from '../../core/run.ts';
import type { Step } from '../../core/steps.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { colors, counted, paintOutcome, plain, shellWord, table } from './terminal.ts';

export function outcomeText({ outcome, silent }: Run): string {
  return paintOutcome(outcome, silent ? `${outcome} silently` : outcome);
}

export function labelText({ primary }: Run): string {
  return primary ? PATTERNS[primary].name : '';
}

export function runLines(run: Run): string[] {
  const { claim, exit } = run;
  const facts = [
    ['Task', `${plain(run.task)}: ${plain(run.instruction)}`],
    [
      'Work',
      `${counted(run.steps, 'step')}, ${counted(run.actions.length, 'action')}, ${formatDuration(run.durationMs)}, seed ${run.seed}`,
    ],
    ...(exit && run.agent ? [['Agent', describeExit(exit)]] : []),
    ...(claim ? [['Claim', `${claim.kind}${claim.text && `: ${plain(claim.text, 200)}`}`]] : []),
    ...(run.source ? [['Replay', `${run.mode}, of ${run.source}`]] : []),
    ...(run.video ? [['Video', run.video]] : []),
  ];
  return [
    `Run ${colors.bold(run.id)}  ${outcomeText(run)}  ${colors.bold(labelText(run))}`.trimEnd(),
    ...table(
      facts.map(([name = '', fact = '']) => [colors.dim(name), fact]),
      '  ',
    ),
    ...section('Problem', run.problem === null ? [] : [plain(run.problem, 1000)]),
    ...section('Oracle', run.checks.flatMap(checkLines)),
    ...section('Findings', run.findings.flatMap(findingLines)),
    ...section(
      'Slips that the tools handled',
      run.notes.map(({ step, message }) => `Step ${step}: ${plain(message)}`),
    ),
    ...section(
      'Divergence from the recording',
      run.divergences.map(({ step, message }) => `Step ${step}: ${plain(message)}`),
    ),
    ...section(
      'Warnings',
      run.warnings.map((warning) => plain(warning)),
    ),
  ];
}

/** What `show` adds. */
export function detailLines({ agent, versions }: Run, steps: Step[]): string[] {
  const stepLines = steps.flatMap(({ number, response, actions }) => {
    const calls = response?.reply?.toolCalls.map(({ name, arguments: written }) => `${name} ${written}`) ?? [];
    const reply = response?.error ?? (calls.join('; ') || response?.reply?.text);
    const done = actions.map((action) => ['screen', describeAction(summarizeAction(action))]);
    return [...(reply ? [['model', reply]] : []), ...done].map(([track = '', text = ''], index) => [
      index === 0 ? String(number) : '',
      colors.dim(track),
      plain(text, 160),
    ]);
  });
  const git = agent?.git && `${agent.git.commit.slice(0, 12)}${agent.git.dirty ? ', with uncommitted changes' : ''}`;
  const setting = [
    ...(agent
      ? [
          ['command', plain(agent.command.map(shellWord).join(' '))],
          ['folder', plain(agent.cwd)],
        ]
      : []),
    ...(git ? [['commit', git]] : []),
    ...Object.entries(versions).map((entry) => entry.map((text) => plain(text))),
  ];
  return [...section('Steps', table(stepLines)), ...section('Recorded with', table(setting))];
}

export function listLines(runs: Run[]): string[] {
  const rows = runs.map((run) => [
    run.id,
    new Date(run.createdAt).toLocaleString('sv').slice(0, 16),
    plain(run.task, 40),
    run.source ? `${run.mode} of ${run.source}` : run.mode,
    outcomeText(run),
    formatDuration(run.durationMs),
    labelText(run),
  ]);
  return table([['RUN', 'WHEN', 'TASK', 'MODE', 'OUTCOME', 'TIME', 'LABEL'].map(colors.dim), ...rows]);
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', colors.bold(title), ...lines.map((line) => `  ${line}`)];
}

function describeExit({ code, signal, stoppedBy }: NonNullable<Run['exit']>): string {
  if (!stoppedBy) return signal ? `was killed by ${signal}` : `exited with ${code}`;
  const cause = {
    timeout: 'the timeout',
    'step-limit': 'the step limit',
    interrupt: 'an interrupt',
    fault: "a fault of the lab's",
  };
  return `was stopped by ${cause[stoppedBy]}`;
}

function checkLines({ check, ok, saw, parts }: CheckResult): string[] {
  const mark = ok ? colors.green('✓') : colors.red('✗');
  const detail = parts ? parts.flatMap(checkLines) : ok ? [] : [colors.dim(`saw ${plain(saw)}`)];
  return [
    `${mark} ${plain(parts ? `${check.slice(0, check.indexOf(' ('))} these` : check)}`,
    ...detail.map((line) => `  ${line}`),
  ];
}

function findingLines({ pattern, step, message }: Finding): string[] {
  const { name, guard } = PATTERNS[pattern];
  return [`Step ${step}, ${name}: ${plain(message)}`, colors.dim(`  Missing guard: ${guard}`)];
}
