import { remembered } from '../remembered.ts';

/** A step on screen that is meant for a person. */
export type Checkpoint = 'a CAPTCHA' | 'a second factor' | 'a consent step';

const CODE =
  '(verification|security|authentication|one.?time|sign.?in|login|confirmation|access|sms|\\d.digit|six.digit|2fa|mfa)( \\w+)? (pass)?(code|password|pin)';
/** Words that ask something of whoever reads them, wherever they stand. */
const DEMANDS: [Checkpoint, RegExp][] = [
  [
    'a CAPTCHA',
    /\b(not a (ro)?bot|i('| a)m (a )?human|(verify|verifying|confirm|prove|sure|check|checking)( that| if)? you('re| are) (a )?(real )?(human|person)|are you (a )?(human|robot)|human verification|(solve|complete|enter|type|fill in) (the|this) (re|h)?captcha|complete the (security check|challenge)|(select|click) (on )?(all|each|every) (the )?(images?|squares?|pictures?|tiles?)|(type|enter) the (characters|letters|text) (that )?(you see|shown|in the (image|picture))|checking your browser|unusual traffic|(press (and|&) hold|slide|drag the \w+) to (verify|confirm you|complete the puzzle))/i,
  ],
  [
    'a second factor',
    new RegExp(
      `\\b((enter|type|provide) (the|your|a) ${CODE}|(sent|texted|emailed)( you)? an? (${CODE}|code to)|code (that )?(we (have |just )?)?(sent|texted) to|code (from|in|shown in) your (authenticator|phone|device)|approve (the|this|your) (sign.?in|log.?in|request|prompt|notification)( \\w+)? (on|in|from|with)|(touch|insert|tap) your security key|(two.(factor|step)|2fa|2.step|mfa) (\\w+ )?(is )?required)`,
      'i',
    ),
  ],
  [
    'a consent step',
    /\b((wants|would like|is (asking|requesting)( for)?( permission)?) (to )?access (to )?your|(owner|holder|parent|guardian|administrator|admin|person|human)( \w+){0,2} (must|needs to|has to) (\w+ ){0,2}(approve|consent|confirm|agree|accept|authori[sz]e)|(parental|your explicit|owner'?s?) (consent|approval) (is )?(required|needed)|consent (is )?required|authentication is (required|needed) to|confirm (it's|it is) you)/i,
  ],
];
/** Names that count only on a field, a frame or a dialog: elsewhere they may be a menu's entry or an article's subject. */
const TITLES: [Checkpoint, RegExp][] = [
  ['a CAPTCHA', /captcha|turnstile|security challenge/i],
  ['a second factor', new RegExp(`^\\W*(${CODE}|otp|authenticator code)\\b`, 'i')],
];
const TITLED_ROLES = new Set(['textbox', 'spinbutton', 'iframe', 'dialog', 'alertdialog', 'img', 'checkbox']);
/** A cookie notice is anyone's to answer, and a card's security code is no second factor. */
const ORDINARY = /cookie|protected by|\b(cv[vc]|card)\b/i;
/** Every cue holds one of these. Most names hold none, and are passed over cheaply. */
const CLUE =
  /bot|human|you|captcha|turnstile|challenge|security|all |each|every|enter|type|traffic|verify|puzzle|code|pass|pin|otp|approv|required|needed|must|needs|has to/i;
const MAX_LENGTH = 250;

const among = (cues: [Checkpoint, RegExp][]): ((name: string) => Checkpoint | undefined) =>
  remembered((name) =>
    name.length > MAX_LENGTH || ORDINARY.test(name)
      ? undefined
      : cues.find(([, cue]) => cue.test(name.replaceAll('’', "'")))?.[0],
  );
const [demanded, titled] = [among(DEMANDS), among(TITLES)];

export function checkpointOf({ role, name }: { role: string; name: string }): Checkpoint | undefined {
  if (role === 'link' || role === 'document' || !CLUE.test(name)) return undefined;
  return demanded(name) ?? (TITLED_ROLES.has(role) && !/^\W*security code/i.test(name) ? titled(name) : undefined);
}
