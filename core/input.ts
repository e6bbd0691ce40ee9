import { z } from 'zod';
import { pointSchema, sizeSchema } from './ui.ts';

export const modifierSchema = z.enum(['Control', 'Alt', 'Shift', 'Meta']);
export type Modifier = z.infer<typeof modifierSchema>;
const modifiers = z.array(modifierSchema).optional();

/** The smallest thing that can be done to a screen, on any surface. `actionsOf` joins these into gestures. */
export const inputSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('pointer'),
    phase: z.enum(['move', 'down', 'up']),
    ...pointSchema.shape,
    button: z.enum(['left', 'middle', 'right', 'back', 'forward']).optional(),
    /** 2 for the second press of a double click. */
    count: z.number().optional(),
    touch: z.boolean().optional(),
    modifiers,
  }),
  z.object({ kind: z.literal('wheel'), ...pointSchema.shape, dx: z.number(), dy: z.number(), modifiers }),
  /** `key` is a DOM key name on every surface; `text` is what the press typed. */
  z.object({
    kind: z.literal('key'),
    phase: z.enum(['down', 'up']),
    key: z.string(),
    text: z.string().optional(),
    modifiers,
  }),
  z.object({ kind: z.literal('text'), text: z.string() }),

  // Done to an element with no pointer or keyboard: by a page script or an accessibility call.
  z.object({ kind: z.literal('activate') }),
  /** `direct`: with no validation and no submit event. */
  z.object({ kind: z.literal('submit'), direct: z.boolean().optional() }),
  /** `assigned`: through the page's own `value` property, which a framework may have taken over. */
  z.object({ kind: z.literal('fill'), value: z.string(), assigned: z.boolean().optional() }),
  z.object({ kind: z.literal('select'), values: z.array(z.string()), labels: z.array(z.string()) }),
  z.object({ kind: z.literal('check'), checked: z.boolean() }),
  z.object({ kind: z.literal('upload'), files: z.array(z.string()) }),
  z.object({ kind: z.literal('focus') }),
  z.object({ kind: z.literal('selection'), start: z.number(), end: z.number() }),
  /** `reveal`: the scroll only brought a target into view for the input that follows. */
  z.object({ kind: z.literal('scroll-to'), left: z.number(), top: z.number(), reveal: z.boolean().optional() }),
  z.object({ kind: z.literal('dispatch'), event: z.string(), init: z.record(z.string(), z.unknown()).optional() }),

  // Done to a window, or to the device.
  z.object({ kind: z.literal('navigate'), url: z.string() }),
  z.object({ kind: z.literal('history'), delta: z.number() }),
  z.object({ kind: z.literal('window'), op: z.enum(['open', 'close', 'focus']), url: z.string().optional() }),
  z.object({ kind: z.literal('dialog'), accept: z.boolean(), text: z.string().optional() }),
  z.object({ kind: z.literal('resize'), ...sizeSchema.shape, scale: z.number().optional() }),
  z.object({ kind: z.literal('launch'), app: z.string() }),
  /** Changes the device with no gesture, as choosing a keyboard does. It is replayed, but is no action. */
  z.object({ kind: z.literal('command'), command: z.string() }),
]);
export type Input = z.infer<typeof inputSchema>;
export type InputOf<K extends Input['kind']> = Extract<Input, { kind: K }>;
