import type { Input } from '../../../../core/input.ts';
import { flatten, hasState, type Target, type UiNode } from '../../../../core/ui.ts';
import { subjectOf, type Call } from '../../../taps/wda/calls.ts';
import { targetOf } from '../targets.ts';
import { sameBox, type KnownElement } from './elements.ts';
import { roleOf } from './source.ts';

/** The element that gets one of a call's inputs. `element` is the one that the call's route names. */
export function hitOf(input: Input, call: Call, element: KnownElement | undefined, tree: UiNode): Target | undefined {
  // An alert takes every touch, whatever is drawn round it.
  const alert = flatten(tree).findLast(({ role }) => role === 'alertdialog');
  const front = alert ?? tree;
  const named = element && inTree(element, tree);
  switch (input.kind) {
    case 'pointer': {
      if (input.phase !== 'down') return undefined;
      // XCTest scrolls an element into view before it taps it, so its old place says nothing.
      const direct =
        call.body.x === undefined &&
        named &&
        (hasState(named, 'offscreen') || (!alert && hasState(named, 'interactive')));
      return direct ? named : reached(input, front);
    }
    case 'wheel':
      return named ?? reached({ kind: 'pointer', phase: 'down', x: input.x, y: input.y }, front);
    case 'key':
    case 'text':
    case 'fill':
    case 'select': {
      if (input.kind === 'key' && input.phase === 'up') return undefined;
      const field = subjectOf(call).verb === 'alert/text' && flatten(front).find((node) => hasState(node, 'editable'));
      return named ?? (field ? bare(field) : reached(input, tree));
    }
    case 'dialog': {
      const sheet = alert ?? flatten(tree).findLast(({ role }) => role === 'dialog');
      return (
        sheet && bare(flatten(sheet).find(({ role, name }) => role === 'button' && name === call.body.name) ?? sheet)
      );
    }
    default:
      return undefined;
  }
}

function reached(input: Input, tree: UiNode): Target | undefined {
  return targetOf(input, { tree, overlays: [] });
}

function inTree({ type, name = '', box }: KnownElement, tree: UiNode): Target {
  const role = roleOf(type);
  const node = flatten(tree).findLast((each) => each.role === role && sameBox(each.box, box));
  return node ? bare(node) : { role, name, box, states: ['offscreen'] };
}

function bare({ children, truncated, ...target }: UiNode): Target {
  return target;
}
