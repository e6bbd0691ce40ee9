import type { StepAction } from '../../core/steps.ts';
import { contains, hasState, type Point, type Target } from '../../core/ui.ts';
import type { AlignedStep, Alignment, Attempt } from '../align/align.ts';
import { readingsOf } from '../align/coordinates.ts';
import { isPartOf, isSame, isSnug, locate, mentions, reaches, type Meant } from '../align/meant.ts';
import type { ScreenNode } from '../align/screens.ts';
import { wordsOf } from '../intent/json.ts';
import { describePoint, describeTold, excerpt, nameOf, stable } from '../wording.ts';
import type { Detector, Slip } from './detector.ts';

/** The element meant is not the element hit. */
export const targetGrounding: Detector = {
  pattern: 'target-grounding-error',
  detect: (run) => run.steps.flatMap((step) => step.attempts.flatMap((attempt) => judge(attempt, step, run) ?? [])),
};

interface Miss {
  /** What the model did, as the start of a sentence. */
  choice: string;
  name: string;
  confidence: number;
}

const COVERED = /intercept|obscur|cover|overlay|would receive|in the way/i;
const ROUNDING_PX = 3;

function judge(attempt: Attempt, step: AlignedStep, run: Alignment): Slip | undefined {
  const { verb, meant, delivered, told } = attempt;
  if (verb !== 'click' && verb !== 'type') return undefined;
  const slip = (miss: Miss, result: string, inputs: number[]): Slip => ({
    step: step.number,
    message: `The model ${miss.choice}; ${result}; ${describeTold(told)}.`,
    evidence: [attempt.event, ...inputs, ...(told ? [told.event] : [])],
    confidence: miss.confidence,
    target: stable(miss.name),
    handled: told?.isError === true,
  });

  const last = delivered.at(-1);
  if (!last) {
    const refused = meant && told?.isError && COVERED.test(told.text);
    return refused ? slip(chose(meant, undefined, 0.8), 'nothing was clicked', []) : undefined;
  }
  if (meant && reaches(last, meant, run.screens(last.before))) return undefined;
  // Keys that go astray with no click before them show a lack of focus, which is another pattern.
  const action = verb === 'click' || last.via === 'script' ? last : delivered.findLast(({ type }) => type === 'click');
  const hit = action?.target;
  if (!action || !hit) return undefined;

  const byName = meant && reaches(action, meant, run.screens(action.before));
  if (byName || (meant?.described && verb === 'click' && isNamedBy(attempt, hit))) return undefined;
  const miss =
    meant && byName === false ? missByName(meant, action, hit, run) : missByPoint(attempt, action, hit, step, run);
  const input = action.point ? `click at ${describePoint(action.point)}` : action.type === 'type' ? 'text' : 'click';
  const hits = step.events.filter((event) => event.type === 'hit' && event.input === action.inputs[0]);
  const evidence = [...action.inputs.slice(0, 1), ...hits.map(({ id }) => id)];
  return miss && slip(miss, `the ${input} landed on ${nameOf(hit)}`, evidence);
}

/** The words may pick only the row, and the rest of the call the control: `click_edit_for_user`, `button: "Edit"`. */
function isNamedBy({ name, args }: Attempt, hit: Target): boolean {
  if (!hasState(hit, 'interactive')) return false;
  const given = Object.values(args).filter((value) => typeof value === 'string');
  return (
    mentions(wordsOf(name).join(' '), hit.name) ||
    given.some((value) => mentions(value, hit.name) && mentions(hit.name, value))
  );
}

function missByName(meant: Meant, action: StepAction, hit: Target, run: Alignment): Miss | undefined {
  const nodes = locate(meant, run.screens(action.before) ?? []);
  const [node] = nodes;
  if (!node) return chose(meant, undefined, 0.6);
  if (nodes.every(isUnready) || nodes.some((each) => wasToggled(each, action, run))) return undefined;
  // Plain text takes no click of its own. It stands for a control: the link over its card, the button in its row.
  if (hasState(hit, 'interactive') && !nodes.some((each) => hasState(each, 'interactive'))) {
    const inItsRow = hit.within?.some(({ name }) => mentions(name, node.name));
    if (inItsRow || run.passed || hadEffect(action, run)) return undefined;
  }
  // Trees leave out bare wrappers, so a nameless box that hugs the element is a cover only if the click did nothing.
  const hugs = hit.name === '' && action.point && contains(node.box, action.point) && isSnug(hit.box, node.box, 6);
  if (hugs && (run.passed || hadEffect(action, run))) return undefined;
  // It may have been a label that wraps its control.
  if (hit.name === node.name && !hasState(hit, 'interactive') && (run.passed || hadEffect(action, run)))
    return undefined;
  const exact = !meant.described || meant.names.some((name) => name.toLowerCase() === node.name.toLowerCase());
  // A description may name a neighbour, as in "the icon next to Search".
  if (!exact && (run.passed || (hasState(hit, 'interactive') && hit.name === ''))) return undefined;
  return chose(meant, node, hugs || !exact ? 0.7 : 0.95);
}

/** A bare point names no element, so the evidence is weaker and a run that passed gets the benefit of the doubt. */
function missByPoint(
  { aim }: Attempt,
  action: StepAction,
  hit: Target,
  step: AlignedStep,
  run: Alignment,
): Miss | undefined {
  const { point, before } = action;
  const screen = run.screens(before);
  if (!aim.point || !point || !before || !screen || run.passed) return undefined;
  const readings = readingsOf(aim.point, step.shown, before.viewport);
  const followed = readings.find((reading) => Math.hypot(reading.x - point.x, reading.y - point.y) <= ROUNDING_PX);
  const onControl = hasState(hit, 'interactive');
  const worked = hadEffect(action, run);
  // The tool may rightly use a space that the prompt only explains in words.
  const rescaled = followed && Math.hypot(followed.x - aim.point.x, followed.y - aim.point.y) > ROUNDING_PX;
  const intended = rescaled ? followed : readings[0];
  const controls = intended ? controlsAt(intended, screen) : [];
  const node = controls.at(-1);
  if (!node || controls.some((control) => isSame(control, hit) || isPartOf(action, hit, control, screen)))
    return undefined;
  // The click went where it was sent: the model may have meant what it saw on top.
  if (contains(node.box, point) && (onControl || worked)) return undefined;
  const choice = `pointed at ${nameOf(node)} with ${describePoint(aim.point)}`;
  return { choice, name: node.name || node.role, confidence: followed ? 0.6 : 0.8 };
}

function controlsAt(point: Point, screen: ScreenNode[]): ScreenNode[] {
  return screen.filter((node) => hasState(node, 'interactive') && !isUnready(node) && contains(node.box, point));
}

function isUnready(node: ScreenNode): boolean {
  return hasState(node, 'offscreen') || hasState(node, 'disabled');
}

/** A styled checkbox is worked through whatever is drawn in its place. */
function wasToggled(node: ScreenNode, { before, after }: StepAction, run: Alignment): boolean {
  const [was = [], is = []] = [before, after].map((snapshot) =>
    run.screens(snapshot)?.filter(({ role, name }) => role === node.role && name === node.name),
  );
  const now = was.length === is.length ? is[was.indexOf(node)] : undefined;
  if (!now || hasState(now, 'checked') === hasState(node, 'checked')) return false;
  // A radio button is cleared by a click on another.
  return node.role !== 'radio' || hasState(now, 'checked');
}

function hadEffect({ before, after }: StepAction, run: Alignment): boolean {
  return run.stateOf(before)?.steady !== run.stateOf(after)?.steady;
}

function chose({ ref, names, id }: Meant, node: ScreenNode | undefined, confidence: number): Miss {
  const name = node?.name || (names[0] ?? id ?? 'an element');
  return { choice: `chose ${ref === undefined ? '' : `[${ref}] `}'${excerpt(name)}'`, name, confidence };
}
