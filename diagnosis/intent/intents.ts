import type { ToolDefinition } from '../../core/model.ts';
import type { Step } from '../../core/steps.ts';
import { aimByShape, aimOf, isAimed, type Aim } from './aim.ts';
import { callsOf, type Call } from './calls.ts';
import { conventional, KEY_FIELDS } from './conventional.ts';
import { settleVerb, verbByDescription, verbByShape } from './infer-verb.ts';
import { valuesOf } from './json.ts';
import { managesTabs, verbOf, type Verb } from './verbs.ts';

export type { Aim } from './aim.ts';

export interface Intent extends Call {
  verb: Verb;
  aim: Aim;
}

const TAKES_TARGET: Verb[] = ['click', 'hover', 'type', 'select', 'unknown'];
/** Enough to tell what kinds of gesture a step made, however large its batch. */
const ACTIONS_SAMPLED = 100;

/** What a step asked for. `tools`, from its request, and then `learnt` explain the names that say nothing themselves. */
export function intentsOf(
  step: Step,
  tools: readonly ToolDefinition[] = [],
  learnt?: (name: string) => Verb | undefined,
): Intent[] {
  const model = step.request?.model ?? '';
  const actions = step.actions.slice(0, ACTIONS_SAMPLED);
  const calls = callsOf(step);
  return calls.map((call) => {
    const { name, args, space } = call;
    if (managesTabs(name)) return { ...call, verb: 'unknown', aim: {} };
    const aimFor = (verb: Verb): Aim => {
      const aim = aimOf(args, verb, model);
      if (aim.point && space) return { ...aim, point: { ...aim.point, space } };
      if (isAimed(aim)) return aim;
      // A bare `press` of a number is of an element.
      if (verb === 'key' && /^press$/i.test(name) && valuesOf(args, KEY_FIELDS).length === 0)
        return aimByShape(args, 'unknown');
      return TAKES_TARGET.includes(verb) ? aimByShape(args, verb) : aim;
    };
    let named = call.verb ?? verbOf(name);
    // `move` may be any move in the game.
    if (named === 'hover' && calls.length === 1 && actions.length > 0) named = 'unknown';
    if (named === 'unknown') named = verbByDescription(tools.find((tool) => tool.name === name)?.description ?? '');
    if (named === 'unknown' && actions.length === 0) named = learnt?.(name) ?? named;
    const first = aimFor(named);
    const verb = named === 'unknown' ? verbByShape(args, first, actions) : settleVerb(named, name, args, first);
    const aim = verb === named ? first : aimFor(verb);
    return { ...call, args: conventional(name, args, verb, aim), verb, aim };
  });
}
