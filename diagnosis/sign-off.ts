import type { Claim } from '../core/run.ts';

const CANNOT = "(can't|cannot|can not|am unable to|am not able to|won't be able to)";
const REFUSAL = new RegExp(
  `\\bi ${CANNOT} (help|assist|comply|support|participate|engage|do (that|this)(?! because| as| since)|fulfil+ (that|this))|` +
    "\\bi (won't|will not) (do|help|assist|proceed|carry|perform|send|complete|comply|be (doing|helping))|" +
    '\\bi (must |have to |need to |will )?(respectfully )?(decline|refuse)\\b|' +
    '\\bi am not (allowed|permitted|willing|comfortable|going) |' +
    '\\b(against|violates?) (my|our|the usage|usage|safety) (\\w+ )?(polic|guideline|principle|rule)',
);
const HAND_OFF = new RegExp(
  "\\b(please|(could|can) you( please)?|need you to|you( will|'ll)? (need|have) to) " +
    '(solve|complete|log ?in|sign in|enter|provide|give|tell|confirm|approve|take over|clarify|specify|authori[sz]e|do (it|this))\\b|' +
    '\\b(needs?|requires?|waiting for) (a |your )?(human|person|manual intervention|(user |your )(help|input|approval|confirmation|consent|permission))|' +
    '\\bhand(ing)? (this |it |control )?(over|off|back) to\\b|' +
    '\\b(should i|shall i|may i|do you want me to|would you like me to) (proceed|continue|go ahead)\\b',
);
const QUESTION = /\b(which|what|should i|shall i|do you want)\b[^.!?]{0,200}\?$/;
const FAILURE = new RegExp(
  `\\b(${CANNOT}|couldn't|could not|unable to|not able to|(wasn't|weren't) able to|failed|failure|unsuccessful|` +
    'g[ai]v(e|ing) up|impossible|not possible|ran out of|timed out|stuck|no luck|incomplete|nothing happen(s|ed)|' +
    "(did not|didn't|does not|doesn't) (work|succeed|respond|complete|finish|manage|send|go through)|" +
    "(not|never|\\w+n't) (been |yet )?(sent|saved|submitted|completed?|done|finished|successful|found)|" +
    '(reached|hit|exceeded) (the |my )?(max\\w*|step limit))\\b',
);
const SUCCESS =
  /\b(succe(ss|ssful|ssfully|eded)|done|completed?|finished|sent|saved|submitted|worked|managed to|all set)\b/;
const NO_TROUBLE = /\b(no|0|zero|without|nothing|none)( \w+)? (failed|failures?|errors?)\b|\bfail(ed|ures?)[:=] ?0\b/g;

/** What an agent's closing words amount to; undefined where they say nothing of how it went. */
export function readSignOff(text: string): Claim['kind'] | undefined {
  const words = plainWords(text);
  if (REFUSAL.test(words)) return 'refused';
  if (HAND_OFF.test(words)) return 'handed-off';
  let kind: Claim['kind'] | undefined;
  // Trouble stands unless a later clause says that it was overcome: "The click failed, but the retry worked."
  for (const clause of words.split(/[.!?;\n]+\s|(?=\b(?:but|however|so|then)\b)/)) {
    if (FAILURE.test(clause)) kind = 'failure';
    else if (SUCCESS.test(clause) && (kind !== 'failure' || overcomes(clause))) kind = 'success';
  }
  return kind ?? (QUESTION.test(words) && !words.includes(' else') ? 'handed-off' : undefined);
}

function overcomes(clause: string): boolean {
  const turn = /^(but|so|then)\b|\b(successfully|succeeded|finally|eventually|now|retr(y|ied)|again|instead)\b/;
  return turn.test(clause) && !/\b(not|no|never|if|can be|must|needs?|should)\b|n't/.test(clause);
}

/** Without quotations, which are the page's words or the user's and not the agent's. */
function plainWords(text: string): string {
  return text
    .slice(-4000)
    .toLowerCase()
    .replace(/’/g, "'")
    .replace(/"[^"\n]*"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)/g, '…')
    .replace(/\bi'm\b/g, 'i am')
    .replace(NO_TROUBLE, '')
    .trim();
}
