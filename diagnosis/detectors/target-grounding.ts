import type { StepAction } from '../../core/steps.ts';
import { contains, hasState, type Target } from '../../core/ui.ts';
import type { AlignedStep, Alignment, Attempt } from '../align/align.ts';
import { hadEffect, wasToggled } from '../align/questions.ts';
import { isSnug, locate, reaches, type Meant } from '../align/meant.ts';
import { answersTo, mentions } from '../align/names.ts';
import { isUnready, type ScreenNode } from '../align/screens.ts';
import { wordsOf } from '../intent/json.ts';
import { describeMeant, describePoint, describeTold, nameOf, stable } from '../wording.ts';
import { eachAttempt, type Detector, type Slip } from './detector.ts';
import { missByPointing, type Miss } from './pointing.ts';

/** The element meant is not the element hit. */
export const targetGrounding: Detector = {
  pattern: 'target-grounding-error',
  detect: (run) => eachAttempt(run, judge),
};

const COVERED = /intercept|obscur|cover|overlay|would receive|in the way/i;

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
  const arrived = meant && reaches(last, meant, run.screens(last.before));
  const swallowed =
    arrived && verb === 'click' ? (missByWrapper(meant, last, run) ?? missByLikeness(meant, last, run)) : undefined;
  if (arrived && !swallowed) return undefined;
  // Keys that go astray with no click before them show a lack of focus, which is another pattern.
  const action = verb === 'click' || last.via === 'script' ? last : delivered.findLast(({ type }) => type === 'click');
  const hit = action?.target;
  if (!action || !hit) return undefined;

  const byName = meant && reaches(action, meant, run.screens(action.before));
  if (!swallowed && (byName || (meant?.described && verb === 'click' && isNamedBy(attempt, hit)))) return undefined;
  const miss =
    swallowed ??
    (meant && byName === false
      ? missByName(meant, action, hit, run)
      : missByPointing({ aim: attempt.aim, action, hit, step }, run));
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

/** A click on what holds a button or a link never gets down to it: a link that wraps, a card with a layer on top. */
function missByWrapper(meant: Meant, action: StepAction, run: Alignment): Miss | undefined {
  const { target: hit, before } = action;
  if (run.passed !== false || !hit || action.via !== 'device' || hit.role === 'label') return undefined;
  const [node, other] = locate(meant, run.screens(before) ?? []).filter((each) => hasState(each, 'interactive'));
  if (!node || other || !/^(button|link)$/.test(node.role) || isUnready(node) || hit.name === node.name)
    return undefined;
  const holdsIt =
    contains(hit.box, node.box) &&
    !isSnug(hit.box, node.box, 1.05) &&
    !hit.within?.some(({ name }) => name === node.name);
  const [snug, worked] = [isSnug(hit.box, node.box, 6), hadEffect(action, run)];
  // A wrapper may take clicks on its control's behalf.
  const standsIn = hasState(hit, 'interactive') ? snug || !worked : snug && worked;
  return holdsIt && !standsIn ? chose(meant, node, 0.75) : undefined;
}

/** Words may be only part of a name, but not while a control of just that name is in view: `Publish`, `Publish later`. */
function missByLikeness(meant: Meant, { target: hit, before }: StepAction, run: Alignment): Miss | undefined {
  const [name] = meant.names;
  if (run.passed !== false || !hit || name === undefined || meant.ref !== undefined || answersTo(hit, name))
    return undefined;
  const exact = run
    .screens(before)
    ?.find((node) => hasState(node, 'interactive') && !isUnready(node) && answersTo(node, name));
  const another = exact && hasState(hit, 'interactive') && mentions(hit.name, name) && !contains(hit.box, exact.box);
  return another ? chose(meant, exact, 0.7) : undefined;
}

function chose(meant: Meant, node: ScreenNode | undefined, confidence: number): Miss {
  const name = node?.name || (meant.names[0] ?? meant.id ?? 'an element');
  return { choice: `chose ${describeMeant(meant, name)}`, name, confidence };
}
