import { parseArgs } from 'node:util';
import { CommandFailure } from '../shell/command.ts';

export interface Options {
  has(letters: string): boolean;
  /** Every value that an option was given. */
  values(letter: string): string[];
  operands: string[];
}

/** Reads one-letter options as getopt does: `spec` lists them, with a colon after each that takes a value. */
export function readOptions(program: string, args: string[], spec: string): Options {
  const options = Object.fromEntries(
    [...spec.matchAll(/(\w)(:?)/g)].map(([, letter = '', colon]) => {
      return [letter, { type: colon ? 'string' : 'boolean', short: letter }] as const;
    }),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  const unknown = given.find(({ name }) => !Object.hasOwn(options, name));
  if (unknown) throw new CommandFailure(`${program}: Unknown option '${unknown.name}'`);
  return {
    has: (letters) => given.some(({ name }) => letters.includes(name)),
    values: (letter) => given.filter(({ name }) => name === letter).map(({ value = '' }) => value),
    operands: positionals,
  };
}

/** The word after a long option. */
export function valueAfter(args: string[], option: string): string | undefined {
  return args.includes(option) ? args[args.indexOf(option) + 1] : undefined;
}

/** The phone has one user, so which is meant makes no difference. */
export function withoutUser(args: string[]): string[] {
  return args.filter((arg, index) => arg !== '--user' && args[index - 1] !== '--user');
}
