import type { z } from 'zod';
import type { Catalog } from '../replay/catalog.ts';
import type { InputOf, ResultOf, Topic } from './calls.ts';

export interface AreaContext {
  catalog: Catalog;
  /** Tells open pages to load again what they show of a topic. */
  announce(this: void, topic: Topic): void;
}

export interface CallHandler<Input, Result> {
  /** `z.undefined()` for a call that takes nothing. */
  input: z.ZodType<Input>;
  /** The largest body, where the usual megabyte is too little. */
  maxBytes?: number;
  /** An `InputError` is answered with 422, and `NotFound` with 404. */
  run(this: void, input: Input): Result | Promise<Result>;
}

/** One part of the API: the calls that its `api.ts` declares. */
export interface Area<Calls> {
  calls: { [Name in keyof Calls]: CallHandler<InputOf<Calls[Name]>, ResultOf<Calls[Name]>> };
  /** Ends whatever the area has started. */
  close?(): Promise<void> | void;
}
