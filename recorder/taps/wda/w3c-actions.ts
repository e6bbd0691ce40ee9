import type { Fields } from '../../../core/json.ts';
import type { Box, Point } from '../../../core/ui.ts';
import type { TimedInput } from '../timed-input.ts';
import { items, string } from '../model/dialects/json.ts';
import { elementId } from './calls.ts';
import { amount, centreOf, finger, typing } from './touches.ts';

/** WebDriver's private code points for keys, as the characters that WebDriverAgent types for them. */
const SPECIAL_KEYS = new Map(
  Object.entries({
    '\uE003': '\b',
    '\uE004': '\t',
    '\uE006': '\r',
    '\uE007': '\n',
    '\uE00C': '\x1b',
    '\uE00D': ' ',
    '\uE017': '\x7f',
  }),
);
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_POINTS = 8;

/** The inputs of `POST /actions`. Undefined for several fingers at once, which the lab has no inputs for. */
export function readActions(sources: unknown, boxes: Map<string, Box>): TimedInput[] | undefined {
  const stepsOf = (kind: string): Fields[][] =>
    items(sources).flatMap(({ type, actions }) => (type === kind ? [uncancelled(items(actions))] : []));
  const [first = [], second] = stepsOf('pointer');
  if (second) return undefined;
  const keys = stepsOf('key')
    .flat()
    .map(({ type, value }) => (type === 'keyDown' ? (string(value) ?? '') : ''));
  const text = keys.map((key) => SPECIAL_KEYS.get(key) ?? key.replace(/[\uE000-\uE05D]/, '')).join('');
  return [...typing(text), ...followFinger(first, boxes)];
}

/** A cancel takes back the step before it. */
function uncancelled(steps: Fields[]): Fields[] {
  return steps.filter((step, index) => step.type !== 'pointerCancel' && steps[index + 1]?.type !== 'pointerCancel');
}

function followFinger(steps: Fields[], boxes: Map<string, Box>): TimedInput[] {
  const inputs: TimedInput[] = [];
  let [at, ms, down, count] = [{ x: 0, y: 0 }, 0, false, 0];
  let lifted: (Point & { ms: number }) | undefined;
  for (const { type, origin, x, y, duration } of steps) {
    if (type === 'pause' || type === 'pointerMove') ms += Math.max(0, amount(duration));
    if (type === 'pointerMove') {
      const box = boxes.get(elementId(origin) ?? '');
      const from = box ? centreOf(box) : origin === 'pointer' ? at : { x: 0, y: 0 };
      at = { x: from.x + amount(x), y: from.y + amount(y) };
      if (down) inputs.push(finger('move', at, ms));
    } else if (type === 'pointerDown') {
      const again =
        lifted && ms - lifted.ms <= DOUBLE_TAP_MS && Math.hypot(at.x - lifted.x, at.y - lifted.y) < DOUBLE_TAP_POINTS;
      [down, count] = [true, again ? count + 1 : 1];
      inputs.push(finger('down', at, ms, count));
    } else if (type === 'pointerUp' && down) {
      [down, lifted] = [false, { ...at, ms }];
      inputs.push(finger('up', at, ms, count));
    }
  }
  return inputs;
}
