import { z } from 'zod';
import { inputSchema, modifierSchema } from './input.ts';
import { targetSchema } from './ui.ts';

const modifiers = z.array(modifierSchema).optional();
const [pointer, wheel, , text] = inputSchema.options;

/** What a person does to a mirror. Places are in the units of the screen's inputs. */
export const handInputSchema = z.discriminatedUnion('kind', [
  /** `at`: milliseconds on the person's own clock, which tell a tap from a long press. */
  pointer.extend({ at: z.number() }),
  wheel,
  text,
  /** A whole press, so that no key stays down when the mirror loses the focus. */
  z.object({
    kind: z.literal('press'),
    key: z.string().min(1).max(32),
    code: z.string().max(32).optional(),
    keyCode: z.number().int().optional(),
    /** What it types. */
    text: z.string().max(8).optional(),
    modifiers,
  }),
  /** A browser's own buttons, dialogs and drop-down lists, which its picture does not show. */
  z.object({ kind: z.literal('history'), delta: z.number().int().min(-1).max(1) }),
  z.object({ kind: z.literal('dialog'), accept: z.boolean(), text: z.string().optional() }),
  z.object({ kind: z.literal('choose'), value: z.string(), label: z.string(), list: targetSchema }),
]);
export type HandInput = z.infer<typeof handInputSchema>;
export type HandInputOf<K extends HandInput['kind']> = Extract<HandInput, { kind: K }>;
