import { describeAction } from '../../core/actions.ts';
import type { StepAction } from '../../core/steps.ts';
import { hasState } from '../../core/ui.ts';
import type { AlignedStep, Alignment } from '../align/align.ts';
import { screenMet, wantsInput } from '../align/questions.ts';
import { isSignOff } from '../intent/verbs.ts';
import { excerpt, stable } from '../wording.ts';
import { eachAttempt, evidenceOf, type Detector, type Slip } from './detector.ts';

/** The same moves from the same screens, round and round. */
export const progressCheck: Detector = {
  pattern: 'progress-check-failure',
  detect(run) {
    const loops = loopsOf(run, run.succeeded ? 'exact' : 'steady');
    // A loop that only piles up more of the same never meets a screen twice.
    const piles = loops.length === 0 && !run.succeeded ? loopsOf(run, 'gist') : [];
    return [...loops, ...piles, ...unnoticedFailures(run)];
  },
};

type Likeness = 'exact' | 'steady' | 'gist';

function loopsOf(run: Alignment, likeness: Likeness): Slip[] {
  const moves = run.steps.flatMap((step) => moveOf(step, run, likeness) ?? []);
  const made = new Set<string>();
  const slips: Slip[] = [];
  // A stretch of moves that have all been made before, each from that very screen. It needs no period.
  let from = 0;
  for (let at = 0; at <= moves.length; at++) {
    const key = moves[at]?.key;
    if (key !== undefined && made.has(key)) continue;
    const slip = at > from ? judge(moves, from, at, run, likeness) : undefined;
    if (slip) slips.push(slip);
    if (key !== undefined) made.add(key);
    from = at + 1;
  }
  return slips;
}

/** A call that did nothing was counted as done, and the next was built on it. */
function unnoticedFailures(run: Alignment): Slip[] {
  if (run.succeeded) return [];
  const lastAction = run.actions.at(-1)?.start ?? -Infinity;
  return eachAttempt(run, (attempt, step) => {
    const { delivered, told, name } = attempt;
    const followed = step.actions.length > 0 || lastAction > step.end;
    const spare = step.actions.length > step.attempts.flatMap((each) => each.delivered).length;
    if (
      !/^(click|type|key|scroll)$/.test(attempt.verb) ||
      delivered.length > 0 ||
      spare ||
      told?.isError !== false ||
      !followed
    )
      return undefined;
    return {
      step: step.number,
      message: `The call '${excerpt(name)}' sent no input; the tool reported success, and more actions followed.`,
      evidence: evidenceOf(attempt),
      confidence: 0.6,
      guard: 'Check that an action took effect before the next, and count it as a failure if it did not.',
      target: stable(name),
      circumstantial: true,
      handled: false,
    };
  });
}

interface Move {
  step: AlignedStep;
  /** The screen, and what was done on it. */
  key: string;
  words: string[];
  /** It only waits or looks. */
  passive: boolean;
}

const ROUNDS = 3;
/** Where the run passed, or the screen did change a little, the repeats may have been wanted. */
const ROUNDS_IF_UNSURE = 6;
const ROUNDS_OF_WAITING = 8;
const GRID_PX = 20;
const CARET_KEY = /(^|\+)((Arrow)?(Left|Right|Up|Down)|Home|End|Page(Up|Down))$/;

function judge(moves: Move[], from: number, to: number, run: Alignment, likeness: Likeness): Slip | undefined {
  const repeats = moves.slice(from, to);
  const counts = new Map<string, number>();
  for (const { key } of repeats) counts.set(key, (counts.get(key) ?? 1) + 1);
  const rounds = [...counts.values()].reduce((most, count) => Math.max(most, count));
  const waiting = repeats.every(({ passive }) => passive);
  if (rounds < (waiting ? ROUNDS_OF_WAITING : likeness === 'steady' ? ROUNDS : ROUNDS_IF_UNSURE)) return undefined;
  if (waiting && run.succeeded) return undefined;

  let start = from;
  while (start > 0 && from - start < repeats.length && counts.has(moves[start - 1]?.key ?? '')) start--;
  const steps = moves.slice(start, to).map(({ step }) => step);
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last) return undefined;
  // Polling: the last round brought something new.
  const visited = new Set(
    steps
      .flatMap((step) => [screenMet(step), ...step.actions.map(({ before }) => before)])
      .map((snapshot) => run.stateOf(snapshot)?.wording),
  );
  const wholeRounds = repeats.length % counts.size === 0;
  if (
    wholeRounds &&
    last.number < run.steps.length &&
    !visited.has(run.stateOf(last.actions.at(-1)?.after ?? last.after)?.wording)
  )
    return undefined;

  const words = [...new Set(moves.slice(start, to).flatMap((move) => move.words))];
  const listed = words.slice(0, 4).join(', then ') + (words.length > 4 ? ', and more' : '');
  const still = new Set(steps.map((step) => run.stateOf(screenMet(step))?.steady)).size === 1;
  const result = still
    ? 'the screen stayed as it was'
    : likeness === 'gist'
      ? 'each round only added more of the same'
      : 'it kept coming back to the same screens';
  return {
    step: first.number,
    // The step after a loop counts as part of it: that is where an agent gives up on what it kept trying.
    rank: last.number + 1.5,
    knockOn: true,
    message: `The agent made the same ${counts.size > 1 ? 'round of moves' : 'move'} ${rounds} times, up to step ${last.number} (${listed}); ${result}, and nothing stopped the repetition.`,
    evidence: steps.flatMap((step) => step.actions[0]?.inputs[0] ?? step.attempts[0]?.event ?? step.response?.id ?? []),
    confidence: waiting ? 0.6 : Math.min(0.95, 0.5 + rounds / 10),
    // Sorted, so that it does not matter where the cycle was entered.
    target: [...new Set(words.map(stable))].sort().slice(0, 4).join(', '),
    handled: false,
  };
}

function moveOf(step: AlignedStep, run: Alignment, likeness: Likeness): Move | undefined {
  const state = run.stateOf(screenMet(step));
  if (!state) return undefined;
  const move = (what: unknown, words: string[], passive: boolean): Move => ({
    step,
    key: JSON.stringify([state[likeness], what]),
    words: words.map((word) => excerpt(word)),
    passive,
  });
  if (step.actions.length > 0) {
    // These change only where things are, which the gist leaves out.
    if (likeness === 'gist' && step.actions.some(({ type }) => type === 'scroll' || type === 'drag'))
      return move(step.number, [], false);
    const actions = step.actions.filter((action) => !movesCaret(action));
    return actions.length > 0 ? move(actions.map(identityOf), actions.map(describeAction), false) : undefined;
  }
  const attempts = step.attempts.filter(({ verb }) => !isSignOff(verb));
  if (attempts.length > 0) {
    const asked = attempts.map(({ name, args, aim, meant }) => [
      name,
      meant?.ref === undefined
        ? [
            aim,
            Object.values(args)
              .flat()
              .filter((value) => typeof value !== 'object'),
          ]
        : meant.names,
    ]);
    const names = attempts.map(({ name }) => `call ${name}`);
    const passive = attempts.every((attempt) => !wantsInput(attempt) && !attempt.told?.isError);
    return move(asked, names, passive);
  }
  const text = step.response?.reply?.text;
  return text ? move(text, ['reply with no action'], true) : undefined;
}

/** The caret is not in the tree, so such a key seems to change nothing. */
function movesCaret({ type, text = '', target }: StepAction): boolean {
  return type === 'key' && CARET_KEY.test(text) && target !== undefined && hasState(target, 'editable');
}

function identityOf({ type, text, target, point, to, delta, inputs }: StepAction): unknown {
  // What is drawn on a canvas is not in the tree, so no move on one can be called a repeat.
  if (target?.role === 'canvas') return inputs;
  // Anywhere on a control is the same click; elsewhere the place matters.
  const places = target && hasState(target, 'interactive') && !to ? [] : [point, to];
  return [
    type,
    text,
    target?.path ?? [target?.role, target?.name],
    delta
      ? [Math.sign(delta.x), Math.sign(delta.y)]
      : places.map((at) => at && [at.x, at.y].map((side) => Math.round(side / GRID_PX))),
  ];
}
