import type { Recording } from '../core/recording.ts';
import type { IntentReading, StepReading } from '../core/step-reading.ts';
import { align, type AlignedStep, type Alignment, type Attempt } from './align/align.ts';
import { isUnderstood } from './align/questions.ts';
import { readingsOf } from './align/coordinates.ts';
import { locate } from './align/meant.ts';
import { describePoint, excerpt } from './wording.ts';

/** What each step meant to do, for showing beside what it did. */
export function readSteps(recording: Recording): StepReading[] {
  const run = align(recording);
  return run.steps.map((step) => ({
    step: step.number,
    understood: isUnderstood(step),
    intents: step.attempts.map((attempt) => readIntent(attempt, step, run)),
  }));
}

function readIntent(attempt: Attempt, step: AlignedStep, { screens }: Alignment): IntentReading {
  const { aim, meant, delivered, told } = attempt;
  const before = delivered[0]?.before ?? step.before;
  const [node] = meant ? locate(meant, screens(before) ?? []) : [];
  return {
    description: describeIntent(attempt, node?.name),
    target: node && { role: node.role, name: node.name, box: node.box },
    point: aim.point && before && readingsOf(aim.point, step.shown, before.viewport)[0],
    inputs: delivered.flatMap(({ inputs }) => inputs),
    told: told && { ...told, text: excerpt(told.text, 300) },
  };
}

function describeIntent({ verb, name, aim, meant }: Attempt, found: string | undefined): string {
  const element = found || meant?.names[0] || aim.selector;
  return [
    verb === 'unknown' ? excerpt(name) : verb,
    aim.ref !== undefined && `[${excerpt(aim.ref)}]`,
    element && `'${excerpt(element)}'`,
    aim.point && `at ${describePoint(aim.point)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
