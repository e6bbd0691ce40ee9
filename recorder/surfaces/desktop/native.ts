import { z } from 'zod';

/** One notch of a wheel, in the units of a `wheel` input. */
export const NOTCH = 120;

/** What a desktop's input keeps besides its common form, for an exact replay. */
export const nativeSchema = z.object({
  keysym: z.number().optional(),
  /** A program put this text on the clipboard. */
  clipboard: z.string().optional(),
  /** It was read from a tool call, and not seen to happen. */
  assumed: z.boolean().optional(),
  /** It came while a menu was open. */
  menu: z.boolean().optional(),
  /** It was sent straight to a window, by XSendEvent. `event` is its 32 bytes in base64. */
  sent: z.object({ propagate: z.number(), mask: z.number(), event: z.base64().length(44) }).optional(),
});
export type Native = z.infer<typeof nativeSchema>;
