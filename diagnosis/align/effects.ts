import type { StepAction } from '../../core/steps.ts';
import { hasState, type Point, type Target } from '../../core/ui.ts';
import type { Alignment } from './align.ts';
import type { ScreenNode, Snapshot } from './screens.ts';

/** What the field that an action reached held before and after it. */
export function valueAround(
  { target, before, after }: StepAction,
  { screens }: Alignment,
): { before?: string; after?: string } {
  const valueOn = (snapshot: Snapshot | undefined): string | undefined => {
    const field = target && fieldOf(target, screens(snapshot) ?? []);
    return field && (field.value ?? '');
  };
  return { before: valueOn(before), after: valueOn(after) };
}

function fieldOf({ id, role, name, box }: Target, screen: ScreenNode[]): ScreenNode | undefined {
  const fields = screen.filter((node) => hasState(node, 'editable') && node.role === role && node.id === id);
  const named = fields.filter((node) => node.name === name);
  return named.length === 1 ? named[0] : fields.find((node) => node.box.x === box.x && node.box.y === box.y);
}

/**
 * How far some actions scrolled: positive is down or to the right. It is `exact` where it is what was sent, and not
 * how far the content was seen to move.
 */
export function scrolledBy(actions: StepAction[], run: Alignment): { by: Point; exact: boolean } {
  const sent = actions.flatMap(
    ({ delta, point, to }) => delta ?? (point && to ? { x: point.x - to.x, y: point.y - to.y } : []),
  );
  if (sent.length > 0) return { by: sent.reduce((sum, { x, y }) => ({ x: sum.x + x, y: sum.y + y })), exact: true };

  const once = (snapshot: Snapshot | undefined): Map<string, ScreenNode | undefined> => {
    const nodes = new Map<string, ScreenNode | undefined>();
    for (const node of run.screens(snapshot) ?? []) nodes.set(node.name, nodes.has(node.name) ? undefined : node);
    return nodes;
  };
  const after = once(actions.at(-1)?.after);
  const moves = [...once(actions[0]?.before)].flatMap(([name, was]) => {
    const is = after.get(name);
    return was && is && (was.box.x !== is.box.x || was.box.y !== is.box.y)
      ? { x: was.box.x - is.box.x, y: was.box.y - is.box.y }
      : [];
  });
  return { by: moves[moves.length >> 1] ?? { x: 0, y: 0 }, exact: false };
}
