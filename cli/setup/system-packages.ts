import { spawnSync } from 'node:child_process';
import { onPath } from '../../recorder/programs.ts';
import { say, shellWord } from '../print/terminal.ts';

const MANAGERS = {
  'apt-get': (names) => [
    ['apt-get', 'update', '-qq'],
    ['apt-get', 'install', '-y', '-qq', ...names],
  ],
  dnf: (names) => [['dnf', 'install', '-y', ...names]],
  pacman: (names) => [['pacman', '-S', '--needed', '--noconfirm', ...names]],
  brew: (names) => [['brew', 'install', ...names]],
  winget: (names) => names.map((name) => ['winget', 'install', '--exact', '--id', name]),
} satisfies Record<string, (names: string[]) => string[][]>;
type Manager = keyof typeof MANAGERS;

/** What each package manager calls a program. */
export type Packages = Partial<Record<Manager, string[]>>;

/** The commands that would install some programs here; none where the system has no such packages. */
export function installCommands(wanted: Packages[]): string[][] {
  const manager = (Object.keys(MANAGERS) as Manager[]).find(onPath);
  const names = manager ? wanted.flatMap((packages) => packages[manager] ?? []) : [];
  if (!manager || names.length === 0) return [];
  const elevate = manager !== 'brew' && manager !== 'winget' && process.getuid?.() !== 0;
  return MANAGERS[manager](names).map((command) => (elevate ? ['sudo', ...command] : command));
}

export function asOneLine(commands: string[][]): string {
  return commands.map((command) => command.map(shellWord).join(' ')).join(' && ');
}

/** Whether the commands can be run: sudo may ask for a password only on a terminal. */
export function mayRun(commands: string[][]): boolean {
  if (commands[0]?.[0] !== 'sudo') return true;
  if (!onPath('sudo')) return false;
  return Boolean(process.stdin.isTTY) || spawnSync('sudo', ['-n', 'true'], { stdio: 'ignore' }).status === 0;
}

export function runInstall(commands: string[][]): void {
  say(`  ${asOneLine(commands)}`);
  const env = { DEBIAN_FRONTEND: 'noninteractive', ...process.env };
  // A failed update, which one dead mirror causes, need not stop the install. The caller checks the result.
  for (const [program = '', ...args] of commands) spawnSync(program, args, { env, stdio: ['inherit', 2, 2] });
}
