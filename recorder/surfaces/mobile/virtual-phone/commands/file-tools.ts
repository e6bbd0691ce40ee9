import { posix } from 'node:path';
import { CommandFailure, lines, type Call } from '../shell/command.ts';
import { FileError, type Entry } from '../shell/files.ts';
import { readOptions } from './options.ts';

/** Goes on after a file that fails, as these tools do. Resolves to the exit code. */
async function forEach(
  program: string,
  { err, resolve }: Call,
  names: string[],
  work: (path: string, name: string) => Promise<void> | void,
): Promise<number> {
  if (names.length === 0) throw new CommandFailure(`${program}: Needs 1 argument`);
  let code = 0;
  for (const name of names) {
    try {
      await work(resolve(name), name);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      await err(`${program}: ${name}: ${error.reason}\n`);
      code = 1;
    }
  }
  return code;
}

export function cat(call: Call): Promise<number> {
  const { args, stdin, out, files } = call;
  return forEach('cat', call, args.length > 0 ? args : ['-'], async (path, name) => {
    if (name === '-') for (let data; (data = await stdin.some());) await out(data);
    else if (path !== '/dev/null') await out(files.read(path));
  });
}

export function ls(call: Call): Promise<number> {
  const { files, out } = call;
  const options = readOptions('ls', call.args, 'laAd1th');
  const names = options.operands.length > 0 ? options.operands : ['.'];
  const describe = (name: string, entry: Entry): string => {
    if (!options.has('l')) return name;
    const time = new Date(entry.modified * 1000).toISOString().slice(0, 16).replace('T', ' ');
    return `${entry.content ? '-rw-rw---- 1' : 'drwxrwx--x 2'} shell shell ${entry.size} ${time} ${name}`;
  };
  return forEach('ls', call, names, (path, name) => {
    const entry = files.find(path);
    if (!entry) throw new FileError(path, 'No such file or directory');
    if (entry.content || options.has('d')) return out(lines([describe(name, entry)]));
    const shown = files.namesIn(path).filter((each) => options.has('aA') || !each.startsWith('.'));
    const inside = shown.map((each) => [each, files.find(`${path}/${each}`) ?? entry] as const);
    if (options.has('t')) inside.sort(([, a], [, b]) => b.modified - a.modified);
    const total = `total ${inside.reduce((sum, [, { size }]) => sum + Math.ceil(size / 1024), 0)}`;
    const heading = [...(names.length > 1 ? [`${name}:`] : []), ...(options.has('l') ? [total] : [])];
    return out(lines([...heading, ...inside.map((each) => describe(...each))]));
  });
}

export function rm(call: Call): Promise<number> {
  const { files } = call;
  const options = readOptions('rm', call.args, 'frR');
  return forEach('rm', call, options.operands, (path) => {
    if (files.isFolder(path) && !options.has('rR')) throw new FileError(path, 'Is a directory');
    if (files.find(path) || !options.has('f')) files.remove(path);
  });
}

export function mkdir(call: Call): Promise<number> {
  const { files } = call;
  const options = readOptions('mkdir', call.args, 'pm:');
  return forEach('mkdir', call, options.operands, (path) =>
    options.has('p') ? files.makeFolders(path) : files.makeFolder(path),
  );
}

export function touch(call: Call): Promise<number> {
  const { files } = call;
  return forEach(
    'touch',
    call,
    call.args,
    (path) => void (files.isFolder(path) || files.append(path, Buffer.alloc(0))),
  );
}

/** Of files, and not of folders. */
export function copy(program: 'cp' | 'mv', call: Call): Promise<number> {
  const { files } = call;
  const { operands } = readOptions(program, call.args, 'f');
  const to = call.resolve(operands.at(-1) ?? '');
  return forEach(program, call, operands.slice(0, -1), (path) => {
    const target = files.isFolder(to) ? `${to}/${posix.basename(path)}` : to;
    files.write(target, files.read(path));
    if (program === 'mv' && files.find(path) !== files.find(target)) files.remove(path);
  });
}

/** `test` and `[`, with one condition. */
export function test({ args, files, resolve }: Call): number {
  const words = args.at(-1) === ']' ? args.slice(0, -1) : args;
  const negated = words[0] === '!';
  const [first = '', second, third] = words.slice(negated ? 1 : 0);
  const entry = files.find(resolve(second ?? ''));
  const [a, b] = [Number(first), Number(third)];
  const unary = {
    '-e': entry,
    '-f': entry?.content,
    '-d': entry && !entry.content,
    '-s': entry?.size,
    '-n': second,
    '-z': !second,
  };
  const strings = { '=': first === third, '==': first === third, '!=': first !== third };
  const binary = {
    ...strings,
    '-eq': a === b,
    '-ne': a !== b,
    '-lt': a < b,
    '-le': a <= b,
    '-gt': a > b,
    '-ge': a >= b,
  };
  if (second === undefined) return Number(Boolean(first) === negated);
  const [table, operator] = third === undefined ? [unary, first] : [binary, second];
  if (!Object.hasOwn(table, operator)) throw new CommandFailure(`test: ${operator}: unknown operand`, 2);
  return Number(Boolean(Reflect.get(table, operator)) === negated);
}
