import { commandOf } from '../program/apis.ts';
import { nodesRunBy } from '../program/effects.ts';
import { sourcesOf, type Flow } from '../program/flow.ts';
import { isGuardedBefore } from '../program/guards.ts';
import { inputOf } from '../program/inputs.ts';
import { pathOf } from '../program/paths.ts';
import { HOLE, isLiteral, type Node } from '../syntax/node.ts';
import { code, type Rule, type Warning } from './rule.ts';

const ASKS_ALPHABET = /isascii|charCodeAt|codePointAt|^ord$/;

export const alteredText: Rule = {
  id: 'altered-text',
  pattern: 'parameter-semantics-error',
  contract: 'The text that is typed must be the text that the model asked for.',
  missingGuard: 'Quote or encode the text for its way to the screen, and refuse what cannot be typed.',
  example: {
    language: 'python',
    defect: `
def type_text(text):
    subprocess.run(f"adb shell input text {text}", shell=True, check=True)`,
    guard: `
def type_text(text):
    subprocess.run(["adb", "shell", "input", "text", shlex.quote(text)], check=True)`,
  },
  find: (program) =>
    program.sites('type', 'fill').flatMap((site): Warning[] => {
      const flow = inputOf(site);
      if (!flow.isGiven) return [];
      const dropping = flow.nodes
        .slice(0, 40)
        .filter((node) => dropsCharacters(node) && sourcesOf(node).isGiven && !site.receiver.holds(node));
      if (dropping.length > 0)
        return dropping.map((at) => ({
          at,
          message: `${code(at)} takes characters out of the text, and the model is not told.`,
          related: [site],
        }));
      if (isUnquoted(site, flow))
        return [
          {
            at: site,
            message: "The text goes through the phone's shell unquoted, so a space, a quote, & or ; changes it.",
          },
        ];
      const isAsked = (node: Node): boolean =>
        ASKS_ALPHABET.test(node.callee) ||
        (node.targets.length > 0 && nodesRunBy(node, 2).some(({ callee }) => ASKS_ALPHABET.test(callee)));
      return pathOf(site.child(0)).startsWith('pyautogui.') && !isGuardedBefore(site, isAsked)
        ? [
            {
              at: site,
              message:
                'pyautogui skips each character that is not on a US keyboard, such as é or 日, and says nothing.',
            },
          ]
        : [];
    }),
};

function dropsCharacters(node: Node): boolean {
  if (node.callee === 'encode') return node.args.some((each) => each.is('text', 'ignore'));
  if (!/^(replace|replaceAll|sub)$/.test(node.callee) || !node.child(2).is('text', '') || !isLiteral(node.child(1)))
    return false;
  // Taking a closing line break or a code fence off the text is no loss.
  return !/\$\/\w*$|^\/\^|\$$|```|\\n|\w{3}/.test(node.child(1).name);
}

function isUnquoted(site: Node, flow: Flow): boolean {
  if (!new RegExp(`input\\s+text\\s+["']?[${HOLE}\\s]`).test(commandOf(site))) return false;
  const escapes = (node: Node): boolean =>
    /quote|escape|b64|base64/i.test(node.is('call') && node.targets.length === 0 ? pathOf(node.child(0)) : '') ||
    (/^(replace|replaceAll|sub)$/.test(node.callee) && node.child(2).name.includes('\\')) ||
    (node.is('text') && /^\\\\/.test(node.name));
  return !flow.nodes.slice(0, 120).some(escapes);
}
