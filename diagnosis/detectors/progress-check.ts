import { describeAction } from '../../core/actions.ts';
import type { StepAction } from '../../core/steps.ts';
import { hasState } from '../../core/ui.ts';
import type { AlignedStep, Alignment } from '../align/align.ts';
import type { Snapshot } from '../align/screens.ts';
import { actionTypesOf, isSignOff } from '../intent/verbs.ts';
import { excerpt, stable } from '../wording.ts';
import type { Detector, Slip } from './detector.ts';

/** The same moves from the same screens, round and round. */
export const progressCheck: Detector = {
  pattern: 'progress-check-failure',
  knockOn: true,
  detect(run) {
    const moves = run.steps.flatMap((step) => moveOf(step, run) ?? []);
    const made = new Set<string>();
    const slips: Slip[] = [];
    // A stretch of moves that have all been made before, each from that very screen. It needs no period.
    let from = 0;
    for (let at = 0; at <= moves.length; at++) {
      const key = moves[at]?.key;
      if (key !== undefined && made.has(key)) continue;
      const slip = at > from ? judge(moves, from, at, run) : undefined;
      if (slip) slips.push(slip);
      if (key !== undefined) made.add(key);
      from = at + 1;
    }
    return slips;
  },
};

interface Move {
  step: AlignedStep;
  /** The screen, and what was done on it. */
  key: string;
  words: string[];
  /** It only waits or looks. */
  passive: boolean;
}

const ROUNDS = 3;
/** An effect may not show in the tree, and a run that passed suggests that there was one. */
const ROUNDS_IF_PASSED = 6;
const ROUNDS_OF_WAITING = 8;
const GRID_PX = 20;
const CARET_KEY = /(^|\+)((Arrow)?(Left|Right|Up|Down)|Home|End|Page(Up|Down))$/;

function judge(moves: Move[], from: number, to: number, run: Alignment): Slip | undefined {
  const repeats = moves.slice(from, to);
  const counts = new Map<string, number>();
  for (const { key } of repeats) counts.set(key, (counts.get(key) ?? 1) + 1);
  const rounds = [...counts.values()].reduce((most, count) => Math.max(most, count));
  const waiting = repeats.every(({ passive }) => passive);
  if (rounds < (waiting ? ROUNDS_OF_WAITING : run.passed ? ROUNDS_IF_PASSED : ROUNDS)) return undefined;
  if (waiting && run.passed) return undefined;

  let start = from;
  while (start > 0 && from - start < repeats.length && counts.has(moves[start - 1]?.key ?? '')) start--;
  const steps = moves.slice(start, to).map(({ step }) => step);
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last) return undefined;
  // Polling: the last round brought something new.
  const visited = new Set(
    steps
      .flatMap((step) => [startOf(step), ...step.actions.map(({ before }) => before)])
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
  const still = new Set(steps.map((step) => run.stateOf(startOf(step))?.steady)).size === 1;
  const result = still ? 'the screen stayed as it was' : 'it kept coming back to the same screens';
  return {
    step: first.number,
    lastStep: last.number,
    message: `The agent made the same ${counts.size > 1 ? 'round of moves' : 'move'} ${rounds} times, up to step ${last.number} (${listed}); ${result}, and nothing stopped the repetition.`,
    evidence: steps.flatMap((step) => step.actions[0]?.inputs[0] ?? step.attempts[0]?.event ?? step.response?.id ?? []),
    confidence: waiting ? 0.6 : Math.min(0.95, 0.5 + rounds / 10),
    // Sorted, so that it does not matter where the cycle was entered.
    target: [...new Set(words.map(stable))].sort().slice(0, 4).join(', '),
    handled: false,
  };
}

function moveOf(step: AlignedStep, run: Alignment): Move | undefined {
  const state = run.stateOf(startOf(step));
  if (!state) return undefined;
  const move = (what: unknown, words: string[], passive: boolean): Move => ({
    step,
    key: JSON.stringify([run.passed ? state.exact : state.steady, what]),
    words: words.map((word) => excerpt(word)),
    passive,
  });
  if (step.actions.length > 0) {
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
    const passive = attempts.every(({ verb, told }) => actionTypesOf(verb).length === 0 && !told?.isError);
    return move(asked, names, passive);
  }
  const text = step.response?.reply?.text;
  return text ? move(text, ['reply with no action'], true) : undefined;
}

/** The caret is not in the tree, so such a key seems to change nothing. */
function movesCaret({ type, text = '', target }: StepAction): boolean {
  return type === 'key' && CARET_KEY.test(text) && target !== undefined && hasState(target, 'editable');
}

/** A quick model is asked before the screen is captured again; an input never comes before that. */
function startOf(step: AlignedStep): Snapshot | undefined {
  return step.actions[0]?.before ?? step.before;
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
