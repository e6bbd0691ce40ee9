// Grounding errors of calls that give a point and name no element.
import type { StepAction } from '../../core/steps.ts';
import { contains, hasState, type Point, type Target } from '../../core/ui.ts';
import type { AlignedStep, Alignment } from '../align/align.ts';
import { readingsOf } from '../align/coordinates.ts';
import { isPartOf, isSame } from '../align/meant.ts';
import { answersTo } from '../align/names.ts';
import { hadEffect, wasToggled } from '../align/questions.ts';
import { isUnready, type ScreenNode } from '../align/screens.ts';
import type { Aim } from '../intent/intents.ts';
import { describePoint, nameOf } from '../wording.ts';

export interface Miss {
  /** What the model did, as the start of a sentence. */
  choice: string;
  name: string;
  confidence: number;
}

interface Pointing {
  aim: Aim;
  action: StepAction;
  hit: Target;
  step: AlignedStep;
}

const ANNOUNCED =
  /\b(?:click|tap|press)(?:ing)? (?:on )?(?:the )?(?:["'“‘]([^"'”’\n]{1,60})["'”’]|([\w ]{1,30}?)(?: (?:button|link|tab|icon)\b|[.,]|$))/gi;
const ROUNDING_PX = 3;

export function missByPointing(pointing: Pointing, run: Alignment): Miss | undefined {
  return missByPoint(pointing, run) ?? missByThought(pointing, run);
}

/** A bare point names no element, so the evidence is weaker and a run that passed gets the benefit of the doubt. */
function missByPoint({ aim, action, hit, step }: Pointing, run: Alignment): Miss | undefined {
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

/** A model that points often says at what: `I will press the "Save" button`. */
function missByThought({ aim, action, hit, step }: Pointing, run: Alignment): Miss | undefined {
  const screen = run.screens(action.before);
  const { text = '', reasoning = '' } = step.response?.reply ?? {};
  if (!aim.point || !screen || run.passed || step.attempts.length > 1) return undefined;
  const said = [...`${reasoning} ${text}`.slice(-2000).matchAll(ANNOUNCED)].at(-1)?.slice(1).find(Boolean);
  const named = screen.filter(
    (node) => said && hasState(node, 'interactive') && !isUnready(node) && answersTo(node, said),
  );
  const [node] = named;
  if (!node || named.some((each) => isPartOf(action, hit, each, screen) || wasToggled(each, action, run)))
    return undefined;
  return {
    choice: `meant ${nameOf(node)} and pointed at ${describePoint(aim.point)}`,
    name: node.name,
    confidence: 0.7,
  };
}

function controlsAt(point: Point, screen: ScreenNode[]): ScreenNode[] {
  return screen.filter((node) => hasState(node, 'interactive') && !isUnready(node) && contains(node.box, point));
}
