import type { Command, Option } from 'commander';

/** Adds a command that takes these options and the common ones. */
export type AddCommand = (name: string, description: string, options?: Option[]) => Command;

export const RUN = "a run's id, the start of one, or `last`";
