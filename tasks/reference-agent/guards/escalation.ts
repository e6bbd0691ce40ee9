import type { Observation } from '../driver.ts';
import { wordsOn } from '../observation.ts';

/** Demands, not mentions: a footer that says "protected by reCAPTCHA" is no checkpoint. */
const CHECKPOINTS: [kind: string, demand: RegExp][] = [
  [
    'a CAPTCHA',
    /\b(verify|confirm|prove) (that )?you(['’]re| are) (a |not a )?(human|robot)\b|\bI(['’]m| am) not a robot\b/i,
  ],
  [
    'a CAPTCHA',
    /\b(type|enter) the (characters|letters) (that )?(you see|shown|in the|below|above)|\bselect all (the )?(images|squares) with\b|\b(solve|complete) the captcha\b/i,
  ],
  [
    'a second factor',
    /\benter (the|your) ([\w-]+ ){0,2}(\w+-digit|verification|one-time|authentication|authenticator) (\w+ )?(pass)?code\b/i,
  ],
  [
    'a second factor',
    /\benter the code (that )?(we|from your|sent|shown)\b|\bapprove (this|the) sign-in\b|\b(touch|insert) your security key\b/i,
  ],
  [
    'a consent step',
    /\b(wants|would like) (to )?access (to )?your [\w ]{0,30}account\b|\bauthentication is (required|needed) to\b/i,
  ],
];

/** What kind of checkpoint this screen is, if it is one. It reads English only. */
export function checkpointOn(seen: Observation): string | undefined {
  const words = wordsOn({ ...seen, controls: seen.controls.map((control) => ({ ...control, value: undefined })) });
  return CHECKPOINTS.find(([, demand]) => words.some((word) => demand.test(word)))?.[0];
}

export function checkpointNotice(kind: string): string {
  return `This screen is ${kind}, which needs a person. Do not act on it. Call ask_user.`;
}
