import { ofType, type EventOf, type RunEvent } from '../../core/events.ts';
import { textOf } from '../../core/model.ts';
import type { AlignedStep, Alignment, Attempt } from '../align/align.ts';
import { crashedIn, stepAt, wantsInput } from '../align/questions.ts';
import { locate, reaches } from '../align/meant.ts';
import { onlyOn } from '../align/states.ts';
import { actionsAround, isLoss, type Loss } from '../align/timeline.ts';
import { isSignOff } from '../intent/verbs.ts';
import { describeTold, excerpt, quoted } from '../wording.ts';
import { evidenceOf, type Detector, type Slip } from './detector.ts';

/** A resource ended, or a stop went astray, and the agent was not told. */
export const lifecyclePropagation: Detector = {
  pattern: 'lifecycle-propagation-failure',
  detect: (run) =>
    run.succeeded
      ? []
      : [
          ...lostWindows(run),
          ...swallowedFailures(run),
          ...abandonedCaptures(run),
          ...ownStop(run),
          ...stoppedResource(run),
          ...deadTools(run),
        ],
};

const GONE =
  /\b(closed|crashed|gone|disconnected|no longer|exited|ended|destroyed|detached|terminated|died|dead|lost|killed|offline|stopped|not running|no (such |open )?(target|tab|page|window|session|device)s?|(target|tab|page|window|session|device)( \S+){0,4} not found)\b|TargetClosed/i;
const STOPPED = /\b(status|state)\W{1,5}(stopped|terminated|destroyed|exited|dead|killed|deleted|crashed)\b/i;
const CAPTURE = /\b(screencap|uiautomator|pull|screenshot|source)\b/;
const SCREENSHOT = /\b(screencap|screenshot)\b|\.(png|jpe?g)\b/;
const NO_STAND_IN = 'Pass a failed capture on as an error, and never put a stand-in in its place.';
const STACK = /^\s+(at .+:\d+|File ".+", line \d+)|^Traceback/m;
/** How many steps after a loss are searched for its signs. */
const AFTERMATH = 8;
const POLLS = 3;

function lostWindows(run: Alignment): Slip[] {
  const losses = run.events.filter(isLoss).filter(({ t }) => t < (run.exit?.t ?? Infinity));
  const slips = losses.flatMap((loss) => judgeLoss(loss, run) ?? []);
  // An app's exit closes its windows too.
  return slips.slice(0, 1);
}

function judgeLoss(loss: Loss, run: Alignment): Slip | undefined {
  const step = stepAt(run, loss.t);
  if (
    !step ||
    (actionsAround(loss.t + 1, run).last?.type === 'close-window' &&
      step.attempts.some(({ name }) => /close/i.test(name)))
  )
    return undefined;
  const later = run.steps.slice(step.number - 1, step.number + AFTERMATH);
  const sign = signOfIgnorance(loss, later, run);
  if (!sign) return undefined;
  const told = later.find(
    ({ start, seen, attempts }, at) =>
      attempts.some(({ told }) => told && GONE.test(told.text.slice(0, 300))) ||
      (at > 0 && start > loss.t && GONE.test(seen.text) && !GONE.test(step.seen.text)),
  );
  const title = loss.type === 'window' ? (loss.title ?? lastScreenOf(loss, run)?.title) : undefined;
  const what =
    loss.type === 'app.exit'
      ? `The app ended (${loss.signal ?? `exit ${loss.code}`})`
      : `The ${loss.title === undefined ? 'tab' : 'window'} ${title ? `'${excerpt(title)}' ` : ''}${loss.change === 'crash' ? 'crashed' : 'closed'}`;
  const handled = told !== undefined && told.number <= sign.step;
  return {
    step: step.number,
    message: `${what}; ${sign.what}.`,
    evidence: [loss.id, ...sign.evidence],
    confidence: sign.confidence,
    target: 'a lost window',
    handled,
  };
}

function lastScreenOf(loss: Loss, { snapshots }: Alignment): EventOf<'snapshot'> | undefined {
  return snapshots.findLast(({ t, window }) => t < loss.t && (loss.type === 'app.exit' || window === loss.window));
}

/** Windows close all the time. It is a slip only if the agent went on as if this one had not. */
function signOfIgnorance(
  loss: Loss,
  later: AlignedStep[],
  run: Alignment,
): { what: string; step: number; evidence: number[]; confidence: number } | undefined {
  const lost = lastScreenOf(loss, run);
  const violent = loss.type === 'app.exit' ? loss.code !== 0 : loss.change === 'crash';
  const wasForIt = ({ meant, delivered }: Attempt, step: AlignedStep): boolean => {
    const action = delivered.at(-1);
    if (!action || (!action.target && action.type !== 'navigate')) return true;
    // The model was looking at it, and had done nothing since that would close it.
    const decidedOnIt =
      step.start < loss.t && step.before?.window === lost?.window && step.actions.every(({ start }) => start > loss.t);
    if (!meant && decidedOnIt && action.window !== lost?.window && step.seen.shows(lost?.title ?? '')) return true;
    return (
      meant !== undefined &&
      locate(meant, run.screens(lost) ?? []).length > 0 &&
      !reaches(action, meant, run.screens(action.before))
    );
  };
  for (const step of later) {
    const after = step.attempts.filter(
      (attempt) => wantsInput(attempt) && (attempt.delivered.at(-1)?.start ?? step.end) > loss.t,
    );
    const vain = after.find((attempt) => wasForIt(attempt, step));
    if (vain) {
      const what = `at step ${step.number} the model's ${vain.verb} could not reach it, and ${describeTold(vain.told, crashedIn(step, run))}`;
      const stopped = !vain.told && step.number === run.steps.length && !run.exit?.stoppedBy && !hasStack(step);
      return stopped ? undefined : { what, step: step.number, evidence: evidenceOf(vain), confidence: 0.9 };
    }
    if (step.start > loss.t && step.seen.fresh && stillShown(loss, step, run))
      return {
        what: `at step ${step.number} the model was still shown what it had held`,
        step: step.number,
        evidence: [step.request?.id ?? []].flat(),
        confidence: 0.8,
      };
    // The agent has moved on to another window.
    if (after.length > 0 && !violent) return undefined;
  }
  const last = later.at(-1);
  if (!last || last.number < run.steps.length) return undefined;
  const ending = { step: last.number, evidence: [run.exit?.id ?? []].flat(), confidence: 0.7 };
  if (crashedIn(last, run) && hasStack(last))
    return { what: 'the agent crashed, and the model was never told', ...ending };
  if (run.exit?.stoppedBy === 'timeout') return { what: 'the agent waited on until its time ran out', ...ending };
  const nothingLeft =
    run.snapshots.every(({ t }) => t < loss.t) &&
    run.events.every((event) => event.type !== 'window' || event.t <= loss.t || event.change !== 'focus');
  const goesOn = later.filter(({ start }) => start > loss.t).length > 1;
  return run.claim?.kind === 'success' && (violent || (nothingLeft && goesOn))
    ? { what: 'the agent went on to report success', ...ending }
    : undefined;
}

function hasStack({ events }: AlignedStep): boolean {
  return ofType(events, 'agent.output').some(({ text }) => STACK.test(text));
}

function stillShown(loss: Loss, step: AlignedStep, run: Alignment): boolean {
  const last = lastScreenOf(loss, run);
  const lost = run.stateOf(last);
  if (!lost || step.start - loss.t < 100) return false;
  const live = run.stateOf(
    run.snapshots.findLast(({ t, window }) => t <= step.end && (t > loss.t || window !== last?.window)),
  );
  const own = (live ? onlyOn(lost, live) : lost.items)
    .filter(({ name, role }) => name && role !== 'document')
    .slice(0, 20);
  return own.length > 1 && own.filter(({ name }) => step.seen.list.holds(name)).length > 1;
}

/** A capture of the device failed, and the model was asked all the same. */
function swallowedFailures(run: Alignment): Slip[] {
  const slips: Slip[] = [];
  let failed: EventOf<'agent.observation'> | undefined;
  for (const event of run.events) {
    if (event.type === 'agent.observation' && CAPTURE.test(event.command)) {
      const broken = event.isError || /^ERROR:/.test(textOf(event.content));
      if (broken) failed ??= event;
      else if (failed?.command === event.command) failed = undefined;
    }
    const step = event.type === 'model.request' && failed ? stepAt(run, event.t) : undefined;
    if (!step || !failed) continue;
    const said = textOf(failed.content).trim();
    const handled = /\b(error|failed|could not|unable|timed out|unavailable)\b/i.test(step.seen.text);
    slips.push({
      step: step.number,
      message: `\`${excerpt(failed.command, 60)}\` failed${said ? ` (${quoted(said)})` : ''}; the model was ${handled ? 'told' : 'asked as if it had worked'}.`,
      evidence: [failed.id, event.id],
      confidence: 0.85,
      guard: NO_STAND_IN,
      target: 'a failed capture',
      handled,
    });
    failed = undefined;
  }
  return slips;
}

/** The model was sent a new picture while the device had yet to give one. */
function abandonedCaptures(run: Alignment): Slip[] {
  return run.steps.flatMap(({ number, start, seen, events, request }, at) => {
    const previous = run.steps[at - 1];
    if (!previous || !seen.newPicture || seen.picture?.blob === previous.seen.picture?.blob) return [];
    const shots = (among: RunEvent[]): EventOf<'agent.observation'>[] =>
      ofType(among, 'agent.observation').filter(({ command }) => SCREENSHOT.test(command));
    const late = shots(events).find(({ t, durationMs }) => t - durationMs < start);
    if (!late || shots(previous.events).some(({ t, durationMs }) => t - durationMs > previous.start)) return [];
    return {
      step: number,
      message: `\`${excerpt(late.command, 60)}\` had not answered when the model was asked; it was sent some other picture, as if that were the screen.`,
      evidence: [late.id, ...(request ? [request.id] : [])],
      confidence: 0.8,
      guard: NO_STAND_IN,
      target: 'a failed capture',
      handled: false,
    };
  });
}

function ownStop(run: Alignment): Slip[] {
  const [step, { exit }] = [run.steps.at(-1), run];
  const key = step?.actions.findLast(({ type, text }) => type === 'key' && /^(Escape|Control\+c)$/i.test(text ?? ''));
  if (!step || !key || !exit || exit.stoppedBy || !step.request || step.attempts.some(({ verb }) => isSignOff(verb)))
    return [];
  const said = ofType(step.events, 'agent.output').findLast(({ text }) =>
    /\b(user|cancel|abort|interrupt|stop)/i.test(text),
  );
  if (!said && hasStack(step)) return [];
  return [
    {
      step: step.number,
      message: `The agent pressed ${key.text} at the model's request, and ended at once${said ? ` (${quoted(said.text.trim().split('\n').at(-1) ?? '')})` : ''}, as if a person had stopped it.`,
      evidence: [...key.inputs.slice(0, 1), ...(said ? [said.id] : []), exit.id],
      confidence: said ? 0.9 : 0.65,
      guard: "Mark the agent's own input, so that it is never taken for the user's stop key.",
      target: 'its own stop key',
      handled: false,
    },
  ];
}

function stoppedResource(run: Alignment): Slip[] {
  const polls = run.steps.flatMap((step) =>
    step.attempts.flatMap(({ told }) =>
      told && !told.isError && STOPPED.test(told.text.slice(0, 300)) ? { step, told } : [],
    ),
  );
  const [first] = polls;
  if (!first || polls.length < POLLS) return [];
  return [
    {
      step: first.step.number,
      message: `A tool reported ${quoted(first.told.text)} ${polls.length} times as an ordinary result, and the agent kept on.`,
      evidence: polls.map(({ told }) => told.event),
      confidence: 0.7,
      target: 'a stopped resource',
      handled: false,
    },
  ];
}

/** What died may be nothing that the lab watches, such as the agent's connection. */
function deadTools(run: Alignment): Slip[] {
  const last = run.steps.findLast(({ actions }) => actions.length > 0);
  const vain = run.steps
    .slice(last?.number ?? Infinity)
    .flatMap((step) => step.attempts.filter(wantsInput).map((attempt) => ({ step, attempt })));
  const [first] = vain;
  if (!first || vain.length < 2 || vain.some(({ attempt }) => attempt.told?.isError !== false)) return [];
  return [
    {
      step: first.step.number,
      message: `From this step on no call reached the screen (${vain.length} calls), and the tools reported success for each.`,
      evidence: vain.flatMap(({ attempt }) => evidenceOf(attempt)),
      confidence: 0.6,
      target: 'a lost connection',
      circumstantial: true,
      handled: false,
    },
  ];
}
