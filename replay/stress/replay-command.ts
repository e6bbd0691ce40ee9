import { formatFault, type Fault } from '../../core/faults.ts';
import { Secrets } from '../../recorder/secrets.ts';
import type { Plan } from '../plan.ts';
import type { StressPlan, StressPlanOptions } from './plan-stress.ts';

/** The flags with which `faillab replay` makes the same plan. `--trust` is left for whoever runs it to give. */
export function replayFlags(plan: Plan, options: StressPlanOptions): string[] {
  const flags = {
    '--mode': plan.mode,
    '--seed': options.seed,
    '--max-steps': options.maxSteps,
    '--upstream': options.upstream && plan.upstream,
    '--network': options.network,
    '--pin-clock': options.pinClock,
    '--pin-random': options.pinRandom,
    '--live-from': options.liveFrom,
    '--fast': options.fast,
    '--no-faults': options.dropFaults,
  };
  return Object.entries(flags).flatMap(([flag, value]) =>
    value === undefined || value === false ? [] : value === true ? [flag] : [flag, String(value)],
  );
}

/** The words after `faillab` that replay the source under one fault. */
export function replayCommand(
  { source, plan, replay, timeoutGiven }: StressPlan,
  fault: Fault,
  timeoutMs: number,
): string[] {
  const secrets = new Secrets(process.env);
  const timeout = timeoutGiven || timeoutMs !== plan.timeoutMs ? ['--timeout', `${timeoutMs / 1000}s`] : [];
  const agent = replay.agent.length > 0 ? ['--', ...replay.agent.map((word) => secrets.hide(word))] : [];
  return ['replay', source.id, '--fault', formatFault(fault), ...replay.flags, ...timeout, ...agent];
}
