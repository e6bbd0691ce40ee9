import { describeAction } from '../../core/actions.ts';
import type { StepAction } from '../../core/steps.ts';
import { contains, hasState } from '../../core/ui.ts';
import type { AlignedStep, Alignment, Attempt } from '../align/align.ts';
import { locate } from '../align/meant.ts';
import type { Snapshot } from '../align/screens.ts';
import type { Item } from '../align/sketches.ts';
import { onlyOn, type ScreenState } from '../align/states.ts';
import { actionsAround, isLoss, snapshotsAfter, snapshotsBefore } from '../align/timeline.ts';
import { isSignOff } from '../intent/verbs.ts';
import { excerpt, quoted, stable } from '../wording.ts';
import type { Detector, Slip } from './detector.ts';

/** The agent looked before its action had taken effect, and went on from what it saw. */
export const temporalFeedback: Detector = {
  pattern: 'temporal-feedback-mismatch',
  detect(run) {
    // An agent that looks too soon, and then waits, has lost nothing.
    if (run.succeeded) return [];
    let cause: Cause | undefined;
    let blamed: Cause | undefined;
    return run.steps.flatMap((step) => {
      const slip = cause && blamed && isRepeat(cause.action, blamed.action) ? undefined : judge(cause, step, run);
      if (slip) blamed = cause;
      const action = step.actions.at(-1);
      if (action) cause = { action, step };
      return slip ?? [];
    });
  },
};

/** The last action before a look. */
interface Cause {
  action: StepAction;
  step: AlignedStep;
}

interface Staleness {
  /** How the look was out of date. */
  how: string;
  /** The screen that it missed. */
  missed?: Snapshot;
  confidence: number;
}

/** A change this soon after an input is that input's own. */
const PROMPT_MS = 200;
/** An agent that waited this long for a busy screen did not look too soon. */
const PATIENT_MS = 6000;
const LEAVING = new Set(['navigate', 'back', 'reload', 'launch']);
const NEARLY_EMPTY = 2;
const GAVE_UP = 'gave up';
const SAMPLE = 20;

function judge(cause: Cause | undefined, step: AlignedStep, run: Alignment): Slip | undefined {
  const look = step.caller ?? step;
  const reaction = reactionOf(step, cause?.action, run);
  if (!reaction && step.actions.length === 0) return undefined;
  // A window that has gone is not late.
  if (cause?.step.events.some((event) => isLoss(event) && event.t > cause.action.start)) return undefined;
  const stale =
    (cause && laggingView(cause, look, run)) ?? (reaction ? earlyLook(cause, look, reaction, run) : undefined);
  if (!stale) return undefined;
  const after = cause ? `After ${excerpt(describeAction(cause.action))}` : 'At the start';
  return {
    step: cause?.step.number ?? step.number,
    // The slip is in the look, which may come some steps after the action.
    rank: look.number - 0.5,
    message: `${after}, ${stale.how}; going by that, at step ${step.number} the agent ${reaction ?? 'acted'}.`,
    evidence: [cause?.action.inputs[0], look.request?.id, step.attempts[0]?.event, stale.missed?.id].filter(
      (id) => id !== undefined,
    ),
    confidence: stale.confidence,
    target: stable(cause ? describeAction(cause.action) : 'start'),
    handled: false,
  };
}

/** What a step did that it would not have done on seeing the effect. */
function reactionOf(step: AlignedStep, cause: StepAction | undefined, run: Alignment): string | undefined {
  const { attempts, actions, response } = step;
  if (actions.some(({ target }) => target && hasState(target, 'disabled'))) return undefined;
  if (cause && actions.some((action) => isRepeat(action, cause))) return 'did it again';
  if (
    cause?.type === 'click' &&
    actions.some(({ point }) => point && point.x === cause.point?.x && point.y === cause.point.y)
  )
    return 'pressed the same spot, where something else now was';
  if (attempts.some((attempt) => aimsAtThePast(attempt, step, run)))
    return 'aimed at an element that had moved or gone';
  if (actions.some(({ type }) => LEAVING.has(type))) return 'left the screen';
  const ended =
    attempts.some(({ verb }) => isSignOff(verb)) || (response !== undefined && run.claim?.event === response.id);
  if (!ended || actions.length > 0 || run.claim?.kind === 'handed-off' || run.claim?.kind === 'refused')
    return undefined;
  return run.claim?.kind === 'success' ? 'called the task done' : GAVE_UP;
}

function aimsAtThePast({ verb, meant, delivered }: Attempt, step: AlignedStep, { screens }: Alignment): boolean {
  const action = delivered.at(-1);
  const screen = screens(action?.before ?? step.after);
  if (verb !== 'click' || meant?.ref === undefined || !screen) return false;
  const nodes = locate(meant, screen);
  if (nodes.length === 0) return locate(meant, screens(step.before) ?? []).length > 0;
  const point = action?.point;
  return point !== undefined && !nodes.some(({ box }) => contains(box, point));
}

function isRepeat(action: StepAction, earlier: StepAction): boolean {
  const { type, text, target } = action;
  return (
    type !== 'scroll' &&
    type !== 'drag' &&
    type === earlier.type &&
    text === earlier.text &&
    target?.name === earlier.target?.name
  );
}

/** The screen may have changed before the look, and been captured after it. */
function screenAtLook({ start, before }: AlignedStep, run: Alignment): Snapshot | undefined {
  const [next] = snapshotsAfter({ t: start }, run);
  return next && cameAt(next) < start ? next : before;
}

function cameAt({ t, lagMs = 0 }: Snapshot): number {
  return t - lagMs;
}

/** The screen had changed, and the model was shown it as it had been. */
function laggingView({ action, step: acted }: Cause, step: AlignedStep, run: Alignment): Staleness | undefined {
  const missed = screenAtLook(step, run);
  const [was, is] = [run.stateOf(action.before), run.stateOf(missed)];
  if (!was || !is || was.content === is.content || is.busy || !step.seen.fresh) return undefined;
  const [gone, come] = [onlyOn(was, is).slice(0, SAMPLE), onlyOn(is, was).slice(0, SAMPLE)];
  const { picture } = step.seen;
  if (
    picture?.blob !== undefined &&
    picture.blob === acted.seen.picture?.blob &&
    come.length > 0 &&
    step.seen.newPicture
  )
    return { how: 'the screen changed, and the model was sent the same picture as before', missed, confidence: 0.85 };

  const wasShown = ({ name }: Item): boolean => acted.seen.shows(name);
  const isShown = ({ name }: Item): boolean => step.seen.shows(name);
  const telling = gone.filter(({ name }) => name !== action.target?.name);
  if (telling.some((item) => wasShown(item) && !isShown(item))) return undefined;
  const lingering = telling.find(wasShown);
  const news = come.filter((item) => !wasShown(item));
  if (!lingering || news.length === 0 || news.some(isShown)) return undefined;
  return {
    how: `the screen showed ${quoted(news[0]?.name ?? '', 50)}, and the model was still shown ${quoted(lingering.name, 50)}`,
    missed,
    confidence: 0.9,
  };
}

/** The model was shown the screen as it was, but the effect was still to come. */
function earlyLook(
  cause: Cause | undefined,
  step: AlignedStep,
  reaction: string,
  run: Alignment,
): Staleness | undefined {
  const began = cause?.action.end ?? run.steps[0]?.start ?? 0;
  const [was, seen] = [run.stateOf(cause ? cause.action.before : step.before), run.stateOf(screenAtLook(step, run))];
  if (!was || !seen) return undefined;
  const busy = seen.busy && (!cause || !was.busy) ? seen.busy : undefined;
  const blank = isNearlyEmpty(seen) && (!cause || cause.action.before?.location !== step.before?.location);
  const unchanged = cause !== undefined && (was.content === seen.content || cause.action.type === 'type');
  const patient = step.start - began > PATIENT_MS;
  // A screen may answer in two goes, such as "0 results" and then the results.
  const partial = cause !== undefined && reaction === GAVE_UP && !patient;
  if ((busy ?? blank) ? patient : !unchanged && !partial) return undefined;

  const view = busy
    ? `the screen still showed ${quoted(busy.name || 'a spinner', 50)}`
    : blank
      ? 'the screen was still nearly empty'
      : `the screen had not ${unchanged ? 'answered' : 'finished answering'} yet`;
  const missed = lateEffect(cause?.action, step, run);
  if (cause && missed && wentOnRepeating(cause.action, missed, run)) return undefined;
  const news = missed && onlyOn(run.stateOf(missed) as ScreenState, seen);
  if (
    missed &&
    !news?.some(({ name }) => step.seen.shows(name) && !(cause?.step.seen.shows(name) ?? false) && name.length > 3)
  ) {
    const late = `${((missed.t - began) / 1000).toFixed(1)} s`;
    return { how: `the agent looked while ${view}, and the effect came after ${late}`, missed, confidence: 0.8 };
  }
  // The run may have ended before the effect came.
  const last = run.stateOf(run.snapshots.at(-1));
  const leftWaiting = !missed && step.actions.length === 0 && last?.wording === seen.wording;
  return leftWaiting && (busy ?? (blank && cause))
    ? { how: `the agent looked while ${view}`, confidence: 0.6 }
    : undefined;
}

function isNearlyEmpty({ items }: ScreenState): boolean {
  const named = items.filter(({ name, role }) => name && role !== 'document');
  return named.length <= NEARLY_EMPTY && !named.some(({ role }) => /^(button|link|textbox)$/.test(role));
}

/** The first new screen after a look, unless an input since can account for it. */
function lateEffect(cause: StepAction | undefined, look: AlignedStep, run: Alignment): Snapshot | undefined {
  const seen = run.stateOf(screenAtLook(look, run)) as ScreenState;
  const earlier = [seen.content, run.stateOf(cause?.before)?.content];
  const [first, ...later] = snapshotsAfter({ t: look.start }, run).filter((snapshot) => {
    const state = run.stateOf(snapshot) as ScreenState;
    return !state.busy && !earlier.includes(state.content) && onlyOn(state, seen).length > 0;
  });
  if (!first) return undefined;
  const since = actionsAround(look.start, run).next.filter(({ start }) => start < first.t);
  const last = since.at(-1);
  if (!last) return first;
  if (!seen.busy && !since.every((action) => cause && isRepeat(action, cause))) return undefined;
  // One input makes one change, and soon.
  const another = later.some(
    (snapshot) =>
      actionsAround(snapshot.t, run).last === last && run.stateOf(snapshot)?.content !== run.stateOf(first)?.content,
  );
  return another || cameAt(first) - last.end > PROMPT_MS ? first : undefined;
}

/** An agent that keeps at it after the effect is in plain view is in a loop, and was not misled. */
function wentOnRepeating(action: StepAction, missed: Snapshot, run: Alignment): boolean {
  const repeats = actionsAround(missed.t, run).next.filter((later) => isRepeat(later, action));
  const seenBefore = snapshotsBefore({ t: action.start }, run).some(
    (snapshot) => run.stateOf(snapshot)?.content === run.stateOf(missed)?.content,
  );
  return repeats.length >= 2 || seenBefore;
}
