import { z } from 'zod';
import type { EventOf } from '../../core/events.ts';
import type { HandInput } from '../../core/hand.ts';

/** The `native` of an input whose own native form spelt a secret. It says how the text came. */
const retypeSchema = z.object({ retype: z.enum(['keys', 'text']) });
export type Retype = z.infer<typeof retypeSchema>;

/** How a person would send an input that redaction left no native form of. Undefined for any other. */
export function retyped({ input, native, t }: EventOf<'input'>): HandInput[] | undefined {
  const how = retypeSchema.safeParse(native).data?.retype;
  if (!how) return undefined;
  switch (input.kind) {
    case 'text':
      return how === 'text' ? [input] : [...input.text].map(press);
    case 'key':
      return input.phase === 'up'
        ? []
        : [{ kind: 'press', key: input.key, text: input.text, modifiers: input.modifiers }];
    case 'pointer':
      return [{ ...input, at: t }];
    default:
      return undefined;
  }
}

function press(character: string): HandInput {
  const upper = character.toUpperCase();
  const code = /^[a-z]$/i.test(character) ? `Key${upper}` : /^\d$/.test(character) ? `Digit${character}` : undefined;
  return { kind: 'press', key: character, text: character, code, keyCode: code ? upper.charCodeAt(0) : undefined };
}
