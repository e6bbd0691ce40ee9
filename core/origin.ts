import { z } from 'zod';

/** Where an imported run came from. The lab that imports it writes this, whatever the file says. */
export const originSchema = z.object({
  /** The importer's name, such as `bundle` or `browser-use`. */
  kind: z.string(),
  /** The name of the file or folder, without its path. */
  file: z.string(),
  importedAt: z.iso.datetime(),
  /** The same for the same recording, so that it is imported once. */
  digest: z.string(),
});
export type Origin = z.infer<typeof originSchema>;

/** Marks a run that was made here from an imported one, and so still has its task, inputs or replies. */
export const borrowedSchema = z.object({
  /** The name of the file that they came in. */
  file: z.string(),
  /** The agent's command came in that file too, and is not the user's own. */
  agent: z.boolean(),
});
export type Borrowed = z.infer<typeof borrowedSchema>;
