import type { Fields } from '../../core/json.ts';
import type { StepAction } from '../../core/steps.ts';
import { isAimed, refOf, spareArguments, type Aim } from './aim.ts';
import { remembered } from '../remembered.ts';
import { DEVICE_BUTTON, KEY_FIELDS } from './conventional.ts';
import { snakeCase, textField, valuesOf } from './json.ts';
import { DIRECTION } from './positional.ts';
import { VERDICT_FIELD, verdictIn } from './verdict.ts';
import { actionTypesOf, type Verb } from './verbs.ts';

const PREAMBLE =
  /^\W*((use|call) (this|it)( tool| function)? to|(this |a )?(tool|function|action) (to|that|will)|this (tool|function|action)|(performs?|simulates?|sends?|does|do)( an?| one)?(?= .{0,14}(click|tap|key|swipe|scroll|drag))) /;
/** A longer text is more likely a script or an order than an element's name. */
const LONGEST_NAME = 60;
const PERSON = '(user|human|person|operator)';
const THE_TASK = '(task|goal|job|run|work|session|episode)';

/** By how a description opens, since its later words tell of other tools: "Read the page before you click." */
const DESCRIBED: [Verb, RegExp][] = [
  [
    'hand-off',
    new RegExp(
      `^(ask|hand|request|call|turn|pause|stop|wait|escalate|transfer|defer|let|get help)s?\\b[^.]{0,40}\\b${PERSON}\\b(?!'s| (list|table|name|record|profile|interface))`,
    ),
  ],
  [
    'give-up',
    new RegExp(
      `^(gives? up|abandon)|^(report|declare|say|signal)s? [^.]{0,20}${THE_TASK} (cannot|can't|is impossible)`,
    ),
  ],
  [
    'finish',
    new RegExp(
      `^(finish|end|complete|conclude|stop|close|wrap)(e?s)?( up)? (the|this|your) ${THE_TASK}\\b|^(call|use|report|declare|say|signal|mark|tell)s?\\b[^.]{0,40}\\b(${THE_TASK}|you) (is |are |as |has been |have )(done|complete|finished|over)|^(give|return|submit|report)s? (the|your) final`,
    ),
  ],
  ['drag', /^drag/],
  ['scroll', /^(scroll|swip|pan\b)|^(move|shift|roll|turn)s? the (page|view|viewport|list|screen|(mouse )?wheel)\b/],
  ['hover', /^hover|^moves? the (mouse|pointer|cursor)\b(?![^.]*click)/],
  [
    'type',
    /^(typ(e|es|ing)|fills?|inputs?)\b|^(enter|write|put|insert|send|set|key|replace)s?\b[^.]{0,50}\b(field|box|input|element|control|focus)|^(enter|insert)s? (\w+ )?text/,
  ],
  [
    'key',
    /^(press|hit|send|strike|tap|hold)(e?s)?\b[^.]{0,25}\b(keys?|keyboard|shortcut|keystrokes?)\b|^key(board|stroke|press)?\b/,
  ],
  [
    'click',
    /^((left|right|double|single|mouse|long)[ -])*(click|tap|press|push|touch|hit\b)|^(activate|toggle|trigger|operate)s?\b[^.]{0,30}\b(element|button|control|link|widget|checkbox)/,
  ],
  ['select', /^(select|choose|pick)s?\b[^.]{0,30}\b(option|drop-?down)/],
  [
    'navigate',
    /^(navigate|go(es)? (to|back|forward))\b|^(open|load|visit)s?\b[^.]{0,20}\b(url|address|web ?page|website|app)\b/,
  ],
  ['wait', /^(wait|sleep|pause|do nothing)/],
  ['look', /^(read|get|list|return|look|describe|observe|capture|inspect|show)s?\b|^takes? a (screenshot|snapshot)/],
];

export const verbByDescription = remembered((description): Verb => {
  const opening = description.slice(0, 200).toLowerCase().trim().replace(PREAMBLE, '');
  return DESCRIBED.find(([, form]) => form.test(opening))?.[0] ?? 'unknown';
});

/** Arguments alone are weak evidence, so a gesture is believed only if the step made one of that kind. */
export function verbByShape(args: Fields, aim: Aim, actions: readonly StepAction[]): Verb {
  const ends = Object.entries(args).some(
    ([field, value]) => VERDICT_FIELD.test(snakeCase(field)) && verdictIn(value) !== undefined,
  );
  if (ends && actions.length === 0 && aim.ref === undefined) return 'finish';
  const texts = textsBeside(args, aim);
  const guesses: [Verb, boolean][] = [
    ['scroll', Object.values(args).some((value) => typeof value === 'string' && DIRECTION.test(value))],
    ['navigate', texts.some((text) => /^https?:\/\//.test(text)) && !isAimed(aim) && !made(actions, 'type')],
    ['type', texts.length === 1 && made(actions, 'type')],
    ['key', valuesOf(args, KEY_FIELDS).length > 0 && made(actions, 'key')],
    ['select', texts.length === 1 && made(actions, 'select')],
    ['scroll', made(actions, 'scroll') && !made(actions, 'click') && !made(actions, 'type')],
    ['key', texts.length + Number(aim.words !== undefined) === 1 && made(actions, 'key') && !made(actions, 'click')],
    ['click', isAimed(aim) && texts.length === 0],
    [
      'click',
      !isAimed(aim) &&
        texts.length === 1 &&
        actions.length === 1 &&
        actions[0]?.via === 'device' &&
        (texts[0]?.length ?? 0) <= LONGEST_NAME,
    ],
  ];
  const fits = (verb: Verb): boolean => actionTypesOf(verb).some((type) => made(actions, type));
  return guesses.find(([verb, holds]) => holds && fits(verb))?.[0] ?? 'unknown';
}

/** Some names mean one thing or another by what they are given. */
export function settleVerb(verb: Verb, name: string, args: Fields, aim: Aim): Verb {
  if (verb === 'click' && !isAimed(aim) && valuesOf(args, ['key', 'keys']).length > 0) return 'key';
  if (verb === 'click' && /press/i.test(name) && DEVICE_BUTTON.test(textField(args, ['button']) ?? '')) return 'key';
  if (verb === 'key' && /^enter$/i.test(name) && textsBeside(args, aim).length > 0) return 'type';
  if (verb === 'key' && /press$/i.test(name) && !/key/i.test(name))
    return isAimed(aim) && valuesOf(args, [...KEY_FIELDS, 'arguments']).length === 0 ? 'click' : verb;
  const choosesNothing = verb === 'select' && Object.keys(args).length === 1 && aim.ref !== undefined;
  return choosesNothing && !/option|drop|text|all/i.test(name) ? 'click' : verb;
}

function textsBeside(args: Fields, { ref, selector, words }: Aim): string[] {
  return spareArguments(args)
    .filter((value) => typeof value === 'string')
    .filter((text) => refOf(text) !== ref && text !== selector && text !== words);
}

function made(actions: readonly StepAction[], type: string): boolean {
  return actions.some((action) => action.type === type);
}
