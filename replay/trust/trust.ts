import { InputError } from '../../core/errors.ts';
import type { Borrowed } from '../../core/origin.ts';
import type { AgentCommand, Manifest } from '../../core/run.ts';
import { describeTrust, type TrustRequest } from '../../core/trust.ts';
import { visible } from '../../core/visible.ts';
import type { Lab } from '../../recorder/store/lab.ts';
import { findAgent, type FoundAgent } from './find-agent.ts';
import { whatWouldRun } from './what-would-run.ts';

/** Who would be the agent of a replay. */
export interface AgentChoice {
  /** The user's own. Empty for the recorded one. */
  command: readonly string[];
  /** The folder that the user is in, or has named. */
  cwd: string;
}

/** Undefined for a run that is all the user's own. */
export function borrowedIn({ origin, borrowed }: Manifest): Borrowed | undefined {
  return origin ? { file: origin.file, agent: true } : borrowed;
}

/** The recorded agent as it would start on this machine. `here` is where an imported one is looked for. */
export function recordedAgent(manifest: Manifest, here: string): FoundAgent | undefined {
  const { agent, origin } = manifest;
  if (!agent) return undefined;
  return origin ? findAgent(agent, here) : { command: agent.command, cwd: agent.cwd, missing: [] };
}

/** Where a recorded `--upstream` may be used again. One that came in a file would be sent the user's keys. */
export function recordedUpstream({ origin, upstream }: Manifest): string | undefined {
  return origin ? undefined : upstream;
}

/** What the user must agree to before a run is replayed. Undefined where there is nothing. */
export function trustRequest(lab: Lab, manifest: Manifest, { command, cwd }: AgentChoice): TrustRequest | undefined {
  const borrowed = borrowedIn(manifest);
  if (!borrowed) return undefined;
  const agent = command.length === 0 && borrowed.agent ? recordedAgent(manifest, cwd) : undefined;
  return { run: manifest.id, file: visible(borrowed.file), ...whatWouldRun(manifest, lab.events(manifest.id), agent) };
}

/** The gate of every replay. Gives what the runs that are made from this one must be marked with. */
export function requireTrust(
  lab: Lab,
  manifest: Manifest,
  choice: AgentChoice,
  trusted: boolean | undefined,
): Borrowed | undefined {
  const request = trusted ? undefined : trustRequest(lab, manifest, choice);
  if (request) throw new InputError(describeTrust(request));
  const borrowed = borrowedIn(manifest);
  return borrowed && { ...borrowed, agent: borrowed.agent && choice.command.length === 0 };
}

/** The same as `recordedAgent`, or an `InputError` that says what is missing. */
export function agentToRun(manifest: Manifest, here: string): Pick<AgentCommand, 'command' | 'cwd'> | undefined {
  const agent = recordedAgent(manifest, here);
  if (!agent?.missing.length) return agent;
  throw new InputError(
    `The recorded agent needs ${visible(agent.missing.join(' and '))}, which was not found from ${agent.cwd}. ` +
      'Replay from your checkout of the agent, give its command after --, or use --mode actions, which needs none.',
  );
}
