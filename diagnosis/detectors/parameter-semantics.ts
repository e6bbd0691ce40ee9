import { ofType } from '../../core/events.ts';
import { textOf } from '../../core/model.ts';
import { recentPromptOf } from '../../core/recording.ts';
import type { StepAction } from '../../core/steps.ts';
import { hasState } from '../../core/ui.ts';
import type { AlignedStep, Alignment, Attempt } from '../align/align.ts';
import { scrolledBy, valueAround } from '../align/effects.ts';
import { mentions, normal, spaced } from '../align/names.ts';
import {
  addressAsked,
  chordAsked,
  chordOf,
  optionAsked,
  pressAsked,
  replaces,
  scrollAsked,
  textAsked,
  type Chord,
} from '../intent/payload.ts';
import type { Verb } from '../intent/verbs.ts';
import { describeTold, nameOf, quoted, stable } from '../wording.ts';
import { eachAttempt, evidenceOf, type Detector } from './detector.ts';

/** What reached the screen is not what the call asked for. */
export const parameterSemantics: Detector = {
  pattern: 'parameter-semantics-error',
  detect: (run) =>
    eachAttempt(run, (attempt, step) => {
      const action = attempt.delivered.at(-1);
      const change = action && COMPARISONS[attempt.verb]?.(attempt, action, step, run);
      if (!change) return undefined;
      return {
        step: step.number,
        message: `The model asked ${change.asked}; ${change.done}; ${describeTold(attempt.told)}.`,
        evidence: evidenceOf(attempt),
        confidence: change.confidence ?? 0.9,
        guard: change.guard,
        circumstantial: change.circumstantial,
        target: stable(`${attempt.verb} ${attempt.verb === 'scroll' ? '' : (action.target?.name ?? '')}`),
        handled: attempt.told?.isError === true,
      };
    }),
};

interface Change {
  asked: string;
  done: string;
  confidence?: number;
  guard?: string;
  circumstantial?: boolean;
}

type Comparison = (attempt: Attempt, action: StepAction, step: AlignedStep, run: Alignment) => Change | undefined;

const PLACEHOLDER =
  /\{\{[^{}]{1,60}\}\}|\$\{[^{}]{1,60}\}|<secret>.{1,60}<\/secret>|%[a-z_]\w{2,40}%|^(<[\w -]{3,40}>|\{[a-z_][\w.]{2,40}\}|\$[a-z_]\w{2,40}|__\w{2,40}__|\[\[[\w .-]{2,40}\]\])$/i;
const SHOUTED_PLACEHOLDER = /^\[[A-Z_ ]{4,40}\]$/;
const READ_BACK = "Read a field's value back after typing into it.";
const CHANGES = /\b(set|change|replace|rename|update|correct)\b/i;
const NAME_LIKE = /^[a-z]+([_.-][a-z\d]+)*$/i;
/** A wheel turns by whole notches. */
const SCROLL_SLACK_PX = 60;

const compareText: Comparison = (attempt, action, step, run) => {
  const asked = textAsked(attempt);
  const { target } = action;
  // Keys that no field took are another pattern's.
  if (asked === undefined || (target && !hasState(target, 'editable') && target.role !== 'window')) return undefined;
  const into = target ? ` into ${nameOf(target)}` : '';
  const sent = typedFrom(action, attempt, step);
  const same = squeezed(sent) === squeezed(asked) || squeezed(action.text ?? '') === squeezed(asked);
  const stands = PLACEHOLDER.test(asked) || SHOUTED_PLACEHOLDER.test(asked);
  if (!same) {
    const { after } = valueAround(action, run);
    if (after !== undefined && squeezed(after).endsWith(squeezed(asked))) return undefined;
    // A secret rightly takes its placeholder's place.
    if ((stands && !PLACEHOLDER.test(sent)) || (run.succeeded && !stands) || isDeclaredPlaceholder(asked, step, run))
      return undefined;
    return { asked: `to type ${quoted(asked)}${into}`, done: `the tool sent ${quoted(sent)}` };
  }
  if (run.succeeded) return undefined;
  if (stands || isDeclaredPlaceholder(asked, step, run)) {
    const guard = 'Put the real value in the place of a placeholder, or refuse the call.';
    return { asked: `to type the placeholder ${quoted(asked)}${into}`, done: 'the tool typed it as it is', guard };
  }
  const { before, after } = valueAround(action, run);
  // A field may rightly change the case, or add the marks of a date or a phone number.
  const letters = (text: string): string => spaced(text).replaceAll(' ', '');
  if (after && after !== before && !hasState(target ?? {}, 'password') && !letters(after).includes(letters(sent))) {
    const done = `the field was left holding ${quoted(after)}`;
    return { asked: `to type ${quoted(asked)}${into}`, done, confidence: 0.6, guard: READ_BACK, circumstantial: true };
  }
  if (!before || after === undefined || after.length !== before.length + sent.length || !after.includes(sent))
    return undefined;
  const tool = step.shown?.tools.find(({ name }) => name === attempt.toolCall?.name);
  const stated = followsSelectAll(attempt, step, run) || replaces(attempt, tool?.description);
  const { instruction } = run.recording;
  const implied =
    stated === undefined &&
    CHANGES.test(instruction) &&
    mentions(instruction, asked) &&
    !mentions(asked, before) &&
    !run.actions.some((other) => other.start < action.start && other.type === 'type' && other.text === before);
  if (!stated && !implied) return undefined;
  return {
    asked: `for ${quoted(asked)} in the place of ${quoted(before)}`,
    done: `the field was left holding ${quoted(after)}`,
    guard: READ_BACK,
    ...(implied && { confidence: 0.6, circumstantial: true }),
  };
};

/** All that the call typed: a long text may come as several actions, with keys for its line ends. */
function typedFrom(action: StepAction, attempt: Attempt, { actions, attempts }: AlignedStep): string {
  const next = attempts.slice(attempts.indexOf(attempt) + 1).find(({ delivered }) => delivered.length > 0)
    ?.delivered[0];
  const own = actions.slice(actions.indexOf(action), next ? actions.indexOf(next) : undefined);
  return own.map(({ type, text }) => (type === 'type' ? text : '')).join('');
}

/** Line ends and tabs come as keys, and a model may write one as `\n` to submit. */
function squeezed(text: string): string {
  return text
    .normalize()
    .replace(/[\r\n\t]|\\n/g, '')
    .trim();
}

/** Whether the prompt says that this word stands for something else. */
function isDeclaredPlaceholder(asked: string, { request }: AlignedStep, run: Alignment): boolean {
  if (run.succeeded || !request || asked.length > 60 || !NAME_LIKE.test(asked) || !/[_.]|password|secret/i.test(asked))
    return false;
  const prompt = recentPromptOf(run.recording, request);
  const told = textOf(prompt?.messages.flatMap(({ role, parts }) => (role === 'assistant' ? [] : parts)) ?? []);
  return [
    ...told.matchAll(/\b(placeholders?(?! ?[=:] ?["'])|sensitive.data|secrets|stands? (in )?for|substituted)\b/gi),
  ].some(({ index }) => told.slice(Math.max(0, index - 120), index + 300).includes(asked));
}

function followsSelectAll(attempt: Attempt, step: AlignedStep, { steps }: Alignment): boolean {
  const attempts = [...(steps[step.number - 2]?.attempts ?? []), ...step.attempts];
  const last = attempts[attempts.indexOf(attempt) - 1];
  const chord = last?.verb === 'key' ? chordAsked(last) : undefined;
  // A click in between rightly drops the selection.
  return chord?.key === 'a' && chord.modifiers.join() === 'control' && attempt.delivered.length === 1;
}

const compareKeys: Comparison = (attempt, action, step, run) => {
  const asked = chordAsked(attempt);
  if (!asked || run.succeeded) return undefined;
  const spelt = ({ modifiers, key }: Chord): string => [...modifiers, key].join('+');
  const sent = step.actions.filter(({ type }) => type === 'key' || type === 'type');
  if (
    sent.some(
      ({ type, text = '' }) =>
        spelt(chordOf(text)) === spelt(asked) ||
        (type === 'type' && asked.key.length === 1 && asked.modifiers.every((name) => name === 'shift')),
    )
  )
    return undefined;
  const got = chordOf(action.text ?? '');
  // Keys have too many names to call a different one wrong; lost modifiers, or a name typed out, are plain.
  const lost = got.key === asked.key;
  const typedOut = action.type === 'type' && asked.modifiers.length > 0;
  const speltOut = action.type === 'type' && /^(enter|tab|escape|backspace|delete)$/.test(got.key) && lost;
  if (!lost && !typedOut && !speltOut) return undefined;
  return {
    asked: `to press ${spelt(asked)}`,
    done: `the tool ${action.type === 'type' ? `typed ${quoted(action.text ?? '')}` : `pressed ${action.text}`}`,
  };
};

const compareScroll: Comparison = (attempt, action, step, run) => {
  const asked = scrollAsked(attempt);
  if (!asked || run.succeeded) return undefined;
  const own =
    step.attempts.filter(({ verb }) => verb === 'scroll').length > 1
      ? [action]
      : step.actions.filter(({ type }) => type === action.type);
  const { by, exact } = scrolledBy(own, run);
  const [along, across] = asked.axis === 'y' ? [by.y, by.x] : [by.x, by.y];
  const way = (axis: string, sign: number): string =>
    axis === 'y' ? (sign < 0 ? 'up' : 'down') : sign < 0 ? 'left' : 'right';
  const wanted = `to scroll ${[asked.sign && way(asked.axis, asked.sign), asked.pixels && `by ${asked.pixels} px`].filter(Boolean).join(' ')}`;
  if (asked.sign && along === 0 && across !== 0)
    return { asked: wanted, done: `the tool scrolled ${way(asked.axis === 'y' ? 'x' : 'y', across)}` };
  // A swipe's direction may be the finger's or the content's.
  if (asked.sign && along * asked.sign < 0 && action.type === 'scroll')
    return { asked: wanted, done: `the tool scrolled ${way(asked.axis, along)}` };
  if (!asked.pixels || along === 0) return undefined;
  const excess = Math.abs(along) - asked.pixels;
  // Content that moved less may have met its end.
  if ((exact ? Math.abs(excess) : excess) <= Math.max(SCROLL_SLACK_PX, asked.pixels / 4)) return undefined;
  return { asked: wanted, done: `the tool scrolled by ${Math.round(Math.abs(along))} px`, confidence: 0.8 };
};

const compareOption: Comparison = (attempt, action, step, run) => {
  const asked = optionAsked(attempt);
  const { input } = ofType(step.events, 'input').find(({ id }) => id === action.inputs[0]) ?? {};
  if (asked === undefined || input?.kind !== 'select' || run.succeeded) return undefined;
  if ([...input.labels, ...input.values].some((name) => normal(name) === normal(asked) || mentions(name, asked)))
    return undefined;
  return { asked: `to choose ${quoted(asked)}`, done: `the tool chose ${quoted(input.labels.join(', '))}` };
};

const comparePress: Comparison = (attempt, { type, button, count, via }, { actions }, run) => {
  if (type !== 'click' || via !== 'device' || actions.length > 1 || run.succeeded) return undefined;
  const asked = pressAsked(attempt);
  if (asked.button && asked.button !== button)
    return { asked: `for a ${asked.button} click`, done: `the tool pressed the ${button} button` };
  return asked.count && count === 1 ? { asked: 'for a double click', done: 'the tool clicked once' } : undefined;
};

const compareAddress: Comparison = (attempt, { type, text = '' }, _step, run) => {
  const asked = addressAsked(attempt);
  if (asked === undefined || type !== 'navigate' || run.succeeded) return undefined;
  const words = (address: string): string => address.replace(/^https?:\/\/|%[\da-f]{2}|[^\w]/gi, '').toLowerCase();
  if (!/^[\w:/.?&=#%-]+$/.test(asked) || words(text).includes(words(asked))) return undefined;
  return { asked: `to open ${quoted(asked)}`, done: `the tool opened ${quoted(text)}`, confidence: 0.8 };
};

const COMPARISONS: Partial<Record<Verb, Comparison>> = {
  type: compareText,
  key: compareKeys,
  scroll: compareScroll,
  select: compareOption,
  click: comparePress,
  navigate: compareAddress,
};
