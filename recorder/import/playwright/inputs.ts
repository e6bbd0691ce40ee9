import { z } from 'zod';
import { modifierSchema, type Input, type InputOf } from '../../../core/input.ts';
import type { Point } from '../../../core/ui.ts';
import type { Call } from './trace.ts';

const paramsSchema = z
  .object({
    url: z.string(),
    value: z.string(),
    text: z.string(),
    key: z.string(),
    x: z.number(),
    y: z.number(),
    deltaX: z.number(),
    deltaY: z.number(),
    button: z.enum(['left', 'middle', 'right']),
    clickCount: z.number().max(10),
    promptText: z.string(),
    options: z.array(z.object({ valueOrLabel: z.string(), label: z.string(), value: z.string() }).partial()),
    localPaths: z.array(z.string()),
  })
  .partial();

/** The inputs that Playwright says it sent for a call. `pointer` is where the mouse was left. */
export function inputsOf(call: Call, pointer: Point): Input[] {
  const params = paramsSchema.safeParse(call.params).data ?? {};
  const { url = '', text = '', key = '', button } = params;
  const at =
    call.input?.point ?? (params.x !== undefined && params.y !== undefined ? { x: params.x, y: params.y } : undefined);
  const press = (phase: InputOf<'pointer'>['phase'], count?: number): Input => ({
    kind: 'pointer',
    phase,
    ...(at ?? pointer),
    button,
    count,
  });
  const clicks = (times: number): Input[] =>
    at ? Array.from({ length: times }, (_, index) => [press('down', index + 1), press('up', index + 1)]).flat() : [];

  if (call.method === 'goto') return [{ kind: 'navigate', url }];
  // A call that failed may have stopped short of the screen, even after it had aimed.
  const sent =
    call.error === undefined
      ? call.endTime !== undefined
      : call.log.some(({ message }) => /action done$/.test(message));
  if (!sent) return [];
  if (call.class === 'Dialog') return [{ kind: 'dialog', accept: call.method === 'accept', text: params.promptText }];
  switch (call.method) {
    case 'click':
    case 'mouseClick':
    case 'check':
    case 'uncheck':
    case 'tap':
    case 'touchscreenTap':
      return call.params?.trial ? [] : clicks(params.clickCount ?? 1);
    case 'dblclick':
      return clicks(2);
    case 'hover':
    case 'mouseMove':
      return [press('move')];
    case 'mouseDown':
      return [press('down')];
    case 'mouseUp':
      return [press('up')];
    case 'mouseWheel':
      return [{ kind: 'wheel', ...pointer, dx: params.deltaX ?? 0, dy: params.deltaY ?? 0 }];
    case 'fill':
      return [{ kind: 'fill', value: params.value ?? '' }];
    case 'type':
    case 'keyboardType':
    case 'keyboardInsertText':
      return [{ kind: 'text', text }];
    case 'press':
    case 'keyboardPress':
    case 'keyboardDown':
      return [keyOf(key)];
    case 'selectOption': {
      const values = z.object({ values: z.array(z.string()) }).safeParse(call.result).data?.values ?? [];
      const labels = params.options?.flatMap((option) => option.label ?? option.valueOrLabel ?? option.value ?? []);
      return [{ kind: 'select', values, labels: labels?.length ? labels : values }];
    }
    case 'setInputFiles':
      return [{ kind: 'upload', files: params.localPaths ?? [] }];
    case 'goBack':
    case 'goForward':
    case 'reload':
      return [{ kind: 'history', delta: { goBack: -1, goForward: 1, reload: 0 }[call.method] }];
    default:
      return [];
  }
}

/** Such as `Control+a`, or `Shift++`. */
function keyOf(chord: string): Input {
  const names = chord.replace('ControlOrMeta', 'Control').split(/\+(?=.)/);
  const key = names.pop() ?? '';
  const modifiers = names.flatMap((name) => modifierSchema.safeParse(name).data ?? []);
  return { kind: 'key', phase: 'down', key, text: [...key].length === 1 ? key : undefined, modifiers };
}
