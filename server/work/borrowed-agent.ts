import type { AgentCommand, Manifest } from '../../core/run.ts';
import { visible } from '../../core/visible.ts';
import { borrowedIn, recordedAgent } from '../../replay/trust/trust.ts';
import type { ReplaySetup } from './api.ts';
import { splitCommand } from './command-line.ts';
import { refuse, type Fields } from './fields.ts';
import { typedPath } from './files.ts';

/** A recorded agent that came in a file, as this machine would start it. It is `used` unless the form has another. */
export function borrowedAgent(
  manifest: Manifest,
  setup: ReplaySetup,
  fields: Fields<ReplaySetup>,
): (Pick<AgentCommand, 'command' | 'cwd'> & { used: boolean }) | undefined {
  if (!borrowedIn(manifest)?.agent) return undefined;
  const folder = setup.folder.trim() ? typedPath(setup.folder) : undefined;
  const agent = recordedAgent(manifest, folder ?? process.cwd());
  if (!agent) return undefined;
  const used = !fields.read('command', () => splitCommand(setup.command))?.length;
  if (used && (agent.missing.length > 0 || (folder ?? agent.cwd) !== agent.cwd)) {
    const what = visible(agent.missing.join(' and ')) || 'the recorded agent';
    const fix = "Choose your checkout of the agent, give the agent's command, or replay the actions";
    fields.read('folder', () => refuse(`This folder lacks ${what}. ${fix}.`));
  }
  return { command: agent.command, cwd: agent.cwd, used };
}
