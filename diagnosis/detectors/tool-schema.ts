import { ofType } from '../../core/events.ts';
import type { Reply, ToolCall } from '../../core/model.ts';
import type { AlignedStep, Alignment, Attempt, Shown } from '../align/align.ts';
import { crashedIn, wantsInput, wasCutShort } from '../align/questions.ts';
import { isErrorLine } from '../align/told.ts';
import { parseJson } from '../../core/json.ts';
import { findJson } from '../intent/json.ts';
import { textAsked } from '../intent/payload.ts';
import { violationOf } from '../intent/validate.ts';
import { isSignOff } from '../intent/verbs.ts';
import { describeTold, excerpt, stable } from '../wording.ts';
import type { Detector, Slip } from './detector.ts';
import { isUsualFrame, offFormat } from './off-format.ts';

/** A reply that fits none of the agent's tools, with no input after it. One that the agent made sense of is no slip. */
export const toolSchema: Detector = {
  pattern: 'tool-schema-mismatch',
  detect(run) {
    const lastAsking = run.steps.findLast(({ attempts, actions }) => attempts.length + actions.length > 0);
    const ended = lastAsking?.attempts.some(({ verb }) => isSignOff(verb)) ? lastAsking.number : Infinity;
    // A sign-off that ended the task was understood, whatever its form, and later calls only look back on the run.
    const accepted = run.exit?.code === 0 ? ended : ended + 1;
    const lastActing = run.steps.findLast(({ actions }) => actions.length > 0)?.number ?? 0;
    return run.steps
      .filter((step) => step.number < accepted && !wasCutShort(step, run))
      .flatMap((step) =>
        partsOf(step).flatMap((attempts) => judge(attempts, step, run, step.number < lastActing) ?? []),
      );
  },
};

interface Fault {
  /** The start of a sentence. */
  what: string;
  target: string;
  /** No agent could have run it, whatever it was for. */
  fatal?: boolean;
}

const FORMAT_COMPLAINT =
  /\b(unknown|unrecogni[sz]ed|no such|invalid|unsupported) (tool|action|function|argument|param|json|input)|\btool\b.{0,60}\bnot found|validation|schema|\bpars(e|ing)\b|\bformat\b|\bjson\b|JSONDecode|SyntaxError|malformed|not a valid (tool|action|call|command)/i;
const WRITTEN_CALL = /<(tool_call|function)\b|^\s*(```\w*\s*)?[{[][^]*\b(action|actions|tool|arguments)["']?\s*:/;

/** The attempts of each tool call; or, as one part, all that the text holds. */
function partsOf({ attempts }: AlignedStep): Attempt[][] {
  const calls = [...new Set(attempts.map(({ toolCall }) => toolCall))];
  return calls.length > 0 ? calls.map((call) => attempts.filter(({ toolCall }) => toolCall === call)) : [[]];
}

function judge(attempts: Attempt[], step: AlignedStep, run: Alignment, actedLater: boolean): Slip | undefined {
  const claimed = step.attempts.reduce((count, { delivered }) => count + delivered.length, 0);
  const mayHaveActed =
    step.actions.length > claimed &&
    (attempts.length === step.attempts.length || attempts.some(({ verb }) => verb === 'unknown'));
  if (mayHaveActed || attempts.some(({ delivered }) => delivered.length > 0)) return undefined;

  const [first] = attempts;
  const told = first ? first.told : step.told;
  const printed = ofType(step.events, 'agent.output').find(({ text }) =>
    text.split('\n', 50).some((line) => isErrorLine(line) && FORMAT_COMPLAINT.test(line.slice(0, 500))),
  );
  const complained = told?.isError
    ? FORMAT_COMPLAINT.test(told.text.slice(0, 500))
    : printed !== undefined && !run.passed && attempts.some(wantsInput);
  const crashed = crashedIn(step, run);
  const reply = step.response?.reply;
  const ownFormat = !first?.toolCall && !step.shown?.tools.length && !step.shown?.replyFormat?.schema;
  const departure = ownFormat ? offFormat(step, run) : undefined;
  const usual = ownFormat && first !== undefined && isUsualFrame(step, first, run);
  const fault: Fault | undefined =
    (first?.toolCall
      ? faultOfCall(first.toolCall, step.shown)
      : reply && faultOfText(reply, attempts, step.shown, { rejected: complained || crashed, usual })) ??
    (departure ? { what: departure, target: 'reply' } : undefined) ??
    (complained
      ? { what: "The agent's tools could not read the model's call", target: first?.name ?? 'reply' }
      : undefined);
  if (!fault) return unreadLastWord(attempts, step, run);
  const freeText = !first?.toolCall && !step.shown?.replyFormat && !attempts.some(({ form, broken }) => form && broken);
  if (freeText && !departure && !complained && !crashed && !wentNowhere(step, run, actedLater)) return undefined;

  // A call that only waits, looks or signs off sends no input even when it works, so it takes more to show that it failed.
  const signsOff = attempts.some(({ verb }) => isSignOff(verb));
  const endedWell = step.number === run.steps.length && !crashed && run.passed;
  if (endedWell || !(attempts.some(wantsInput) || fault.fatal || departure || complained || (crashed && !signsOff)))
    return undefined;

  const exits = crashed ? ofType(step.events, 'agent.exit').map(({ id }) => id) : [];
  return {
    step: step.number,
    message: `${fault.what}; no input followed; ${describeTold(told, crashed)}.`,
    evidence: [first?.event ?? step.response?.id ?? [], told?.event ?? printed?.id ?? [], exits].flat(),
    confidence: fault.fatal || complained ? 0.95 : 0.8,
    target: stable(fault.target),
    // Asking again is no cure if it never works, and a little tidying would have.
    handled:
      told?.isError === true &&
      (fault.fatal === true || actedLater || run.passed !== false || run.steps.length < step.number + 2),
  };
}

/** An agent whose parser is stricter than its model takes a call for the final answer. */
function unreadLastWord([first]: Attempt[], step: AlignedStep, run: Alignment): Slip | undefined {
  const ended = step.number === run.steps.length && run.exit?.code === 0 && !run.exit.stoppedBy && run.passed === false;
  if (!ended || !first?.form || !wantsInput(first)) return undefined;
  // It went on after the same reply before, so it did read it.
  if (run.steps.some((other) => other !== step && other.response?.reply?.text === step.response?.reply?.text))
    return undefined;
  return {
    step: step.number,
    message: `The model asked for '${excerpt(first.name)}'; no input followed, and the agent ended as if that were its last word.`,
    evidence: [first.event, ...(run.exit ? [run.exit.id] : [])],
    confidence: 0.6,
    target: 'reply',
    circumstantial: true,
    handled: false,
  };
}

/** Text in no declared format may be a plan for another call to carry out, and then no input is due. */
function wentNowhere({ number, shown }: AlignedStep, { steps, passed }: Alignment, actedLater: boolean): boolean {
  if (passed) return false;
  // The tools on offer show how the call should have been made.
  if (shown?.tools.length) return true;
  const next = steps[number]?.shown;
  return !actedLater && !next?.tools.length && !next?.replyFormat;
}

function faultOfCall({ name, arguments: written }: ToolCall, shown: Shown | undefined): Fault | undefined {
  const tools = shown?.tools ?? [];
  const tool = tools.find((each) => each.name === name);
  const called = `The model called '${name.slice(0, 80)}'`;
  // A provider's own tool answers to names that the request does not list.
  if (!tool && tools.length > 0 && !tools.some(({ builtin }) => builtin)) {
    const offered = excerpt(tools.map((each) => each.name).join(', '), 120);
    return { what: `${called}, which is not one of the tools offered (${offered})`, target: name, fatal: true };
  }
  const args = written.trim() === '' ? {} : parseJson(written);
  if (args === undefined) {
    // A tool with no schema may take free text.
    if (tool && !tool.parameters) return undefined;
    const what = `${called} with arguments that are not JSON (${excerpt(written)})`;
    return { what, target: name, fatal: findJson(written) === undefined && tool !== undefined };
  }
  const violation = violationOf(args, tool?.parameters);
  return violation === undefined
    ? undefined
    : { what: `${called} with arguments that break its schema (${excerpt(violation, 160)})`, target: name };
}

/** `rejected`: there is a sign that the agent did not accept the reply. `usual`: it accepted one that was set out so. */
function faultOfText(
  { text, stop }: Reply,
  attempts: Attempt[],
  shown: Shown | undefined,
  { rejected, usual }: { rejected: boolean; usual: boolean },
): Fault | undefined {
  if (stop === 'refusal' || text.trim() === '') return undefined;
  const format = shown?.replyFormat;
  const writesCall = attempts.length > 0 || WRITTEN_CALL.test(text.slice(0, 4000));
  const fault = (what: string, fatal = false): Fault => ({ what, target: 'reply', fatal });
  if (!format && !writesCall) return undefined;
  if (!format && shown?.tools.length)
    return fault('The model wrote its call as text instead of calling a tool', attempts.length === 0);

  if (!format && attempts.some(({ form }) => form)) {
    const broken = attempts.find((attempt) => attempt.broken)?.broken;
    return broken === undefined ? undefined : fault(`The model's call is malformed: ${excerpt(broken)}`, true);
  }

  const value = findJson(text);
  if (value === undefined) {
    const how = stop === 'length' ? 'was cut off in the middle of its JSON' : 'is not the JSON that the agent expects';
    return fault(`The model's reply ${how} (${excerpt(text)})`, true);
  }
  if (parseJson(text) === undefined && !usual)
    return fault(`The model wrapped its JSON in ${text.includes('```') ? 'a code fence' : 'other text'}`);

  const empty = attempts.find((attempt) => attempt.verb === 'type' && textAsked(attempt) === undefined);
  if (empty && !format?.schema)
    return fault(`The model asked for '${excerpt(empty.name)}' and gave no text to type`, true);

  // Schemas for strict output list every field as required, even those that the agent can do without.
  const violation =
    violationOf(value, format?.schema, { allowMissing: true }) ??
    (rejected ? violationOf(value, format?.schema) : undefined);
  if (violation === undefined) return undefined;
  const schema = JSON.stringify(format?.schema);
  const stranger = attempts.find(({ name }) => !schema.includes(JSON.stringify(name)));
  return stranger
    ? {
        what: `The model asked for '${stranger.name.slice(0, 80)}', which is not one of the actions offered`,
        target: stranger.name,
        fatal: true,
      }
    : fault(`The model's reply breaks the schema that it was given (${excerpt(violation, 160)})`);
}
