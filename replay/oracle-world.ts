import { LabFault, messageOf } from '../core/errors.ts';
import { tailOf, type Scope } from '../recorder/process/scope.ts';
import { Secrets } from '../recorder/secrets.ts';
import type { Surface } from '../recorder/surfaces/surface.ts';
import { TIMED_OUT, within } from '../recorder/waiting.ts';
import type { World } from '../tasks/oracle/screen.ts';

const COMMAND_PATIENCE_MS = 60_000;
const KEPT_OUTPUT = 1 << 20;
const NOT_FOUND_BY_SHELL = 127;

/** What a task's checks may look at. Its commands run in `cwd`, with the variables that the agent had. */
export function worldOf(surface: Surface, scope: Scope, cwd: string, added: Record<string, string>): World {
  return {
    screen: surface.screen,
    async run(command) {
      const shell = typeof command === 'string';
      const [program = '', ...args] = [command].flat();
      const env = { ...process.env, ...added };
      const owned = scope.spawn(program, args, { cwd, env, shell, stdio: ['ignore', 'pipe', 'pipe'] });
      const closed = new Promise((resolve) => owned.child.on('close', resolve));
      const [stdout, stderr] = [tailOf(owned.child.stdout, KEPT_OUTPUT), tailOf(owned.child.stderr, KEPT_OUTPUT)];
      const exit = await within(COMMAND_PATIENCE_MS, owned.exited);
      await owned.end();
      await within(1000, closed);
      const name = `The oracle's command \`${program}\``;
      if (exit === TIMED_OUT) throw new LabFault(`${name} did not end within ${COMMAND_PATIENCE_MS / 1000}s.`);
      if (exit.error || (shell && exit.code === NOT_FOUND_BY_SHELL)) {
        throw new LabFault(
          `${name} could not be run: ${exit.error ? messageOf(exit.error) : stderr()}. Install it, or correct the task.`,
        );
      }
      const secrets = new Secrets(process.env);
      return { code: exit.code, stdout: secrets.hide(stdout()), stderr: secrets.hide(stderr()) };
    },
  };
}
