import { remembered } from '../remembered.ts';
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

/** Words that may stand round a sign-off without making it something else, as `order` does in `complete_order`. */
const ABOUT_THE_TASK =
  /\b(task|goal|job|run|episode|session|agent|browser|mark|report|signal|as|is|the|with|action)\b/g;

const SIGN_OFFS: [Verb, RegExp][] = [
  [
    'give-up',
    /^(give ?up|fail(ed|ure)?|abort|abandon|(in|un)feasible|impossible|error env|(cannot|unable to) (complete|finish))$/,
  ],
  ['refuse', /^(refuse|refusal|decline)$/],
  [
    'finish',
    /^(all )?(done|finish(ed)?|(attempt )?complet(e|ed|ion)|success|terminate|stop|end|exit|quit|halt|conclude|wrap ?up|final|((final|submit|return|give) )?(answer|result|response))$/,
  ],
];

const PERSON = '(the |a )?(user|human|person|operator)';
/** What only a person gives. */
const SAY_SO = '(help|assist\\w*|intervention|consent|confirm\\w*|approval|permission|clarification|guidance)';
/** What a page may hold too, so that to `get` it is only to read it. */
const ANSWER = '(input|feedback|questions?|answer|response|reply|decision|credentials|password|login|takeover)';
const FILLER = '( (for|a|the|more|explicit|manual|follow ?up|clarifying|multiple choice))*';
/** Each ends with the person or the thing asked of them: in `get_help_text` and `query_user_table` it is an adjective. */
const HAND_OFF = new RegExp(
  [
    `\\b(ask|call|request|needs?|notify|contact|prompt|query|message|tell|consult|alert|await|(wait|pause) for) ${PERSON}( (for|to|a|about) .*| (tool|action|choice|review|verification))?$`,
    `\\b(talk|speak|chat|say|reply|respond|msg|message|question|transfer|defer|yield|control|confirm|check|clarify|verify|interact|consult) (to|with) ${PERSON}( agents?)?$`,
    `\\b${PERSON} (${SAY_SO}|${ANSWER}|in the loop|interaction)( (tool|request|required|needed))?$`,
    `\\b(ask|request|needs?|requires?|seek|await|pause for)${FILLER} (${SAY_SO}|${ANSWER})( from ${PERSON}| tool)?$`,
    `\\b(get|obtain|wait for)${FILLER} (${SAY_SO}|(${SAY_SO}|${ANSWER}) from ${PERSON})$`,
    `\\b(hand ?(off|over)|take ?over|escalate)( (to|by) ${PERSON}( agents?)?| (control|task|browser|request|tool))?$`,
    '^(ask|clarify|consent|human|confirm action|ask for (info|information|details))( tool)?$',
  ].join('|'),
);
/** `click_user_consent` is done to the page. */
const ON_THE_PAGE = /\b(click|tap|type|fill|select|accept|dismiss|read|extract|list|validate|submit)\b/;

const PASSIVE: [Verb, RegExp][] = [
  ['wait', /\b(wait|sleep|pause|noop|idle)\b/],
  ['look', /\b(screenshot|snapshot|observe|extract|read|get|list|find|look|think|zoom|tree|verify|assert)\b/],
];

/** The first that matches wins, so `press_key` is a key and `long_press` a click. */
const ACTING: [Verb, RegExp][] = [
  ['drag', /\bdrag\b/],
  ['scroll', /\b(scroll|swipe|wheel|chunk|[hv]scroll|fling)\b|^(page )?(up|down)$/],
  ['hover', /\bhover\b|\b(mouse move|move (mouse|cursor|pointer))\b|^move( to)?$/],
  ['type', /\b(type keys|key in|press sequentially|typewrite)\b/],
  ['navigate', /\bpress back$|\b(back|home) button$/],
  [
    'key',
    /\b(keys?|key(press|event|code|stroke)s?|hotkey|shortcut)\b|\bpress( enter| escape| tab| home)?$(?<!(long|mouse|pointer|left|right|double) press)/,
  ],
  ['key', /^((navigate|go) )?home$|^(keyboard |hit )?enter$/],
  [
    'click',
    /\b((dbl|double|right|left|long)?(click|tap|press)|push|touch|poke|activate|toggle|uncheck)\b|^hit( (element|button|control|link|target|point))?$|\bcheck($| (box|checkbox|element|item|option|radio)\b)/,
  ],
  ['click', /^(left|right) (double|single)$/],
  [
    'type',
    /\b(type|fill|input)\b|\b(enter|set|write|insert|paste) (text|value)\b|^(text|put|(keyboard )?write( (in|into|to))?( field)?)$/,
  ],
  ['select', /\b(select|choose|pick)\b/],
  ['navigate', /\b(navigate|goto|go to|visit|(go|nav)?back|forward|reload|refresh|launch)\b/],
  ['navigate', /\bopen (url|page|tab|app|application|website)\b/],
];

/** The number that such a call takes is a tab's, not an element's. */
export function managesTabs(name: string): boolean {
  return /\b(select|switch|close|focus|activate)( to)? (tab|page|window)$|\b(tabs|tab (focus|close|select))$/.test(
    wordsOf(name).join(' '),
  );
}

export const verbOf = remembered((name): Verb => {
  const words = wordsOf(name.slice(0, 200)).join(' ');
  const bare = words.replace(ABOUT_THE_TASK, '').replace(/ +/g, ' ').trim();
  if (HAND_OFF.test(words) && !ON_THE_PAGE.test(words)) return 'hand-off';
  const [signOff] = SIGN_OFFS.find(([, form]) => form.test(bare)) ?? [];
  if (signOff) return signOff;
  const passive = PASSIVE.find(([, form]) => form.test(words));
  const acting = managesTabs(words) ? undefined : ACTING.find(([, form]) => form.test(words));
  if (!passive || !acting) return (passive ?? acting)?.[0] ?? 'unknown';
  // `click_list_item` and `find_and_click` act; `get_input` does not.
  return words.search(acting[1]) < words.search(passive[1]) || /\b(and|then)\b/.test(words) ? acting[0] : passive[0];
});

const DELIVERED_AS: Partial<Record<Verb, string[]>> = {
  click: ['click', 'check', 'uncheck'],
  type: ['type'],
  key: ['key', 'type'],
  select: ['select', 'click'],
  scroll: ['scroll', 'drag'],
  drag: ['drag'],
  navigate: ['navigate', 'back', 'forward', 'reload', 'open-window', 'launch', 'key'],
};

/** The types of action that carry a verb out; none for a verb that sends no gesture. */
export function actionTypesOf(verb: Verb): string[] {
  return DELIVERED_AS[verb] ?? [];
}

export function isSignOff(verb: Verb): boolean {
  return verb === 'finish' || verb === 'give-up' || verb === 'refuse' || verb === 'hand-off';
}
