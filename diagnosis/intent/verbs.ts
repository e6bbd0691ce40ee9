import { wordsOf } from './json.ts';

/** What a call is for, whatever the agent has named it. */
export type Verb =
  | 'click'
  | 'type'
  | 'key'
  | 'select'
  | 'scroll'
  | 'drag'
  | 'hover'
  | 'navigate'
  | 'wait'
  | 'look'
  | 'finish'
  | 'give-up'
  | 'refuse'
  | 'hand-off'
  | 'unknown';

const PERSON = '(user|human|person|operator)';
/** Words that may stand round a sign-off without making it something else, as `order` does in `complete_order`. */
const ABOUT_THE_TASK =
  /\b(task|goal|job|run|episode|session|agent|browser|mark|report|signal|as|is|the|with|action)\b/g;

const SIGN_OFFS: [Verb, RegExp][] = [
  ['give-up', /^(give ?up|fail(ed|ure)?|abort|(in|un)feasible|impossible|(cannot|unable to) (complete|finish))$/],
  ['refuse', /^(refuse|refusal|decline)$/],
  [
    'finish',
    /^(all )?(done|finish(ed)?|(attempt )?complet(e|ed|ion)|success|terminate|stop|end|exit|final|((final|submit|return|give) )?(answer|result|response))$/,
  ],
];

/** The first that matches wins, so `press_key` is a key and `long_press` a click. */
const VERBS: [Verb, RegExp][] = [
  [
    'hand-off',
    new RegExp(
      `\\b(ask|call|request|need|needs|notify|contact|prompt|(wait|pause) for|(transfer|defer|send msg) to)\\b.*\\b${PERSON}\\b|` +
        `\\b${PERSON} (input|help|assist\\w*|intervention|confirm\\w*|approval|consent|in the loop)\\b|` +
        '\\b(hand ?(off|over)|take ?over|escalate)\\b|^(ask|clarify)$|' +
        '\\b(ask|request|get|need|require)\\b.*\\b(help|assistance|consent|confirmation|approval|permission|clarification|question)\\b',
    ),
  ],
  ['wait', /\b(wait|sleep|pause|noop)\b/],
  ['look', /\b(screenshot|snapshot|observe|extract|read|get|list|find|look|think|zoom|tree)\b/],
  ['drag', /\bdrag\b/],
  ['scroll', /\b(scroll|swipe|wheel|chunk)\b/],
  ['hover', /\bhover\b|\b(mouse move|move mouse)\b|^move$/],
  ['key', /\b(keys?|keypress|hotkey|shortcut)\b|\bpress( enter| escape| tab)?$(?<!long press)/],
  ['click', /\b(click|dblclick|tap|press|push|touch|activate|toggle|check|uncheck)\b/],
  ['type', /\b(type|fill|input)\b|\b(enter|set|write|insert) (text|value)\b|^write$/],
  ['select', /\b(select|choose|pick)\b/],
  ['navigate', /\b(navigate|goto|go to|visit|back|navback|forward|reload|refresh)\b|\bopen (url|page|tab)\b/],
];

export function verbOf(name: string): Verb {
  const words = wordsOf(name.slice(0, 200)).join(' ');
  const bare = words.replace(ABOUT_THE_TASK, '').replace(/ +/g, ' ').trim();
  const found = SIGN_OFFS.find(([, form]) => form.test(bare)) ?? VERBS.find(([, form]) => form.test(words));
  return found?.[0] ?? 'unknown';
}

const DELIVERED_AS: Partial<Record<Verb, string[]>> = {
  click: ['click', 'check', 'uncheck'],
  type: ['type'],
  key: ['key', 'type'],
  select: ['select', 'click'],
  scroll: ['scroll', 'drag'],
  drag: ['drag'],
  navigate: ['navigate', 'back', 'forward', 'reload', 'open-window'],
};

/** The types of action that carry a verb out; none for a verb that sends no gesture. */
export function actionTypesOf(verb: Verb): string[] {
  return DELIVERED_AS[verb] ?? [];
}

export function isSignOff(verb: Verb): boolean {
  return verb === 'finish' || verb === 'give-up' || verb === 'refuse' || verb === 'hand-off';
}
