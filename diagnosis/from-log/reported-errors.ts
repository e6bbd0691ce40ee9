import { ofType } from '../../core/events.ts';
import { textOf } from '../../core/model.ts';
import type { PatternId } from '../../core/taxonomy.ts';
import type { AlignedStep, Alignment } from '../align/align.ts';
import { wantsInput } from '../align/questions.ts';
import type { Detector, Slip } from '../detectors/detector.ts';
import { excerpt, quoted, stable } from '../wording.ts';

/** What tools say when they catch each slip. The first that fits names it. */
const CAUSES: [PatternId, RegExp][] = [
  [
    'lifecycle-propagation-failure',
    /\b(browser|page|tab|target|context|session|device)\b[^.\n]{0,40}\b(closed|crashed|disconnected|not connected|offline)\b|TargetClosed/i,
  ],
  [
    'tool-schema-mismatch',
    /\b(unknown|unrecogni[sz]ed|no such|unsupported) (tool|action|function)|validation errors? for|(could not|failed to|unable to) parse (the )?(response|model|action|tool|structured)|invalid (model output|json)|JSONDecodeError/i,
  ],
  [
    'target-grounding-error',
    /intercepts pointer events|would receive the click|is (obscured|covered) by|strict mode violation/i,
  ],
  [
    'missing-execution-preconditions',
    /\belement is (not (enabled|visible|editable|stable|interactable)|disabled|outside of the viewport)|element not interactable/i,
  ],
  ['observation-hallucination', /\b(element|ref)\b[^.\n]{0,20}\b\w?\d+ (does not exist|not (available|found))/i],
];
const HEAD_CHARACTERS = 2000;

interface Report {
  /** The tool, or undefined where the model's reply itself was refused. */
  name?: string;
  text: string;
  evidence: number[];
}

/** An error that a tool reported is a note where the agent went on from it, and a finding where the run ended on it. */
export const REPORTED_ERRORS: Detector[] = CAUSES.map(([pattern, cause]) => ({
  pattern,
  detect(run) {
    const lastSound = run.steps.findLast((step) => step.attempts.some(wantsInput) && reportsIn(step).length === 0);
    return run.steps.flatMap((step) =>
      reportsIn(step).flatMap((report) => {
        const text = report.text.slice(0, HEAD_CHARACTERS);
        if (CAUSES.find(([, each]) => each.test(text))?.[0] !== pattern) return [];
        const line = text.split('\n').findLast((each) => cause.test(each)) ?? text;
        return slipOf(report, line, step, (lastSound?.number ?? 0) > step.number, run);
      }),
    );
  },
}));

function slipOf({ name, evidence }: Report, line: string, step: AlignedStep, wentOn: boolean, run: Alignment): Slip {
  const endedBadly = run.passed === false || run.exit?.code !== 0 || run.claim?.kind === 'failure';
  const handled = wentOn || run.succeeded || !endedBadly;
  const who = name === undefined ? "The model's reply was refused" : `The call '${excerpt(name)}' failed`;
  return {
    step: step.number,
    message: `${who} (${quoted(line, 160)})${handled ? '' : ', and no action worked after that'}.`,
    evidence,
    confidence: 0.6,
    target: stable(name ?? 'reply'),
    handled,
  };
}

function reportsIn({ response, events, attempts }: AlignedStep): Report[] {
  if (response?.error !== undefined) return [{ text: response.error, evidence: [response.id] }];
  const calls = ofType(events, 'tool.call');
  return ofType(events, 'tool.result').flatMap(({ id, call, isError, content }) => {
    // What a shell or a file tool returns may hold any words, so only an input's result is read for an unflagged error.
    const text = textOf(content);
    const failed =
      isError || (attempts.some(wantsInput) && text.length < 400 && CAUSES.some(([, cause]) => cause.test(text)));
    const name = calls.find((each) => each.id === call)?.call.name ?? 'a tool';
    return failed ? { name, text, evidence: [call, id] } : [];
  });
}
