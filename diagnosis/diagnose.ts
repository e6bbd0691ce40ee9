import { ofType } from '../core/events.ts';
import type { Recording } from '../core/recording.ts';
import type { Finding } from '../core/run.ts';
import { PATTERNS } from '../core/taxonomy.ts';
import { align, isUnderstood } from './align/align.ts';
import type { Detector, Slip } from './detectors/detector.ts';
import { DETECTORS } from './detectors/list.ts';

export interface Diagnosis {
  /** Slips that the agent's tools did not handle. The primary comes first. */
  findings: Finding[];
  /** Slips that they caught and reported to the model. */
  notes: Finding[];
  /** The steps whose intent was not understood. */
  notUnderstood: number[];
}

const MAX_EVIDENCE = 30;

export function diagnose(recording: Recording): Diagnosis {
  // The lab's own replay of inputs has no agent to find fault with.
  if (ofType(recording.events, 'agent.start')[0]?.replayer) return { findings: [], notes: [], notUnderstood: [] };
  const run = align(recording);
  const ranked = DETECTORS.flatMap((detector) => merged(detector.detect(run)).map((slip) => ({ detector, slip })))
    // A stable sort, so that the order of the list breaks ties.
    .sort((a, b) => rank(a.detector, a.slip) - rank(b.detector, b.slip));
  const select = (handled: boolean): Finding[] =>
    ranked.filter(({ slip }) => slip.handled === handled).map(({ detector, slip }) => toFinding(detector, slip));
  return {
    findings: select(false),
    notes: select(true),
    notUnderstood: run.steps.filter((step) => !isUnderstood(step)).map(({ number }) => number),
  };
}

function rank({ knockOn }: Detector, { step, lastStep = step }: Slip): number {
  // The step after a loop counts as part of it: that is where an agent gives up on what it kept trying.
  return knockOn ? lastStep + 1.5 : step;
}

/** Repeats of one slip become its first occurrence. */
function merged(slips: Slip[]): Slip[] {
  const groups = new Map<string, { first: Slip; all: Slip[] }>();
  for (const slip of slips) {
    const key = JSON.stringify([slip.handled, slip.target ?? slip.message]);
    const group = groups.get(key) ?? { first: slip, all: [] };
    group.all.push(slip);
    groups.set(key, group);
  }
  return [...groups.values()].map(({ first, all }) => {
    const times = all.length === 2 ? 'once more, at' : `${all.length - 1} more times, up to`;
    const again = all.length > 1 ? ` It happened ${times} step ${all.at(-1)?.step}.` : '';
    return { ...first, message: first.message + again, evidence: all.flatMap(({ evidence }) => evidence) };
  });
}

function toFinding({ pattern }: Detector, { step, message, evidence, confidence, guard, target }: Slip): Finding {
  return {
    pattern,
    step,
    message,
    evidence: [...new Set(evidence)].slice(0, MAX_EVIDENCE),
    confidence,
    guard: guard ?? PATTERNS[pattern].guard,
    target,
  };
}
