import { parse, type Word, type WordPart } from 'unbash';
import { InputError } from '../../core/errors.ts';
import { withHome } from './files.ts';

const NO_SHELL = "No shell runs this. For pipes, redirections or several commands, write: sh -c '…'";

/** The words of a command, by a POSIX shell's quoting. What only a shell could carry out is refused, never guessed at. */
export function splitCommand(line: string, platform = process.platform): string[] {
  // On Windows a backslash separates folders, and escapes nothing.
  const source =
    platform === 'win32' ? line.replace(/'[^']*'|\\/g, (found) => (found === '\\' ? '\\\\' : found)) : line;
  const { commands, errors } = parse(source);
  if (errors?.[0]) throw new InputError(`This is not a whole command: ${errors[0].message}.`);
  const [first, another] = commands;
  if (!first) return [];
  const { command, background } = first;
  if (another || background || command.type !== 'Command' || command.redirects.length > 0)
    throw new InputError(NO_SHELL);
  if (command.prefix.length > 0)
    throw new InputError(
      "The command is stored with the run, so it takes no variables. Put them in the agent's .env, or set them before the app starts.",
    );
  const words = [...(command.name ? [command.name] : []), ...command.args];
  if (words.some(({ text }) => /^[“”‘’]/.test(text)))
    throw new InputError('A word starts with a curly quote, which quotes nothing. Type a straight one.');
  return words.map((word) => (word.type === 'Word' ? valueOf(word) : word.text));
}

function valueOf({ text, value, parts = [] }: Word): string {
  const expansion = parts.flatMap<WordPart>((part) => (part.type === 'DoubleQuoted' ? part.parts : part)).find(expands);
  if (expansion)
    throw new InputError(
      `No shell runs this, so ${expansion.text} would not be replaced. Write {env:NAME} for a variable, or put it in single quotes.`,
    );
  return text.startsWith('~') ? withHome(value) : value;
}

function expands({ type }: WordPart): boolean {
  return /Expansion$|^ProcessSubstitution$/.test(type);
}
