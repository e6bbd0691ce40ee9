// The places that take a model's reply apart.
import type { Node } from '../syntax/node.ts';
import { sourcesOf } from './flow.ts';
import { pathOf } from './paths.ts';

/** A parse of a reply that throws if the reply is not as expected. */
export function parsesReply(node: Node): boolean {
  const taken = node.effect === 'parse' ? node.child(1) : matchedIn(node);
  return taken !== undefined && sourcesOf(taken, { most: 400, stopAt: readsFile }).has('model');
}

/** The text in `re.findall(…, text)[0]`, `re.search(…, text).group(1)` and `text.match(…)[1]`. */
function matchedIn(node: Node): Node | undefined {
  const match =
    node.is('index') && node.child(1).is('number')
      ? node.child(0)
      : /^groups?$/.test(node.callee)
        ? node.receiver
        : undefined;
  if (!match?.is('call')) return undefined;
  if (/^re\.(findall|search|match)$/.test(pathOf(match.child(0)))) return match.child(2);
  return match.callee === 'match' ? match.receiver : match.callee === 'exec' ? match.child(1) : undefined;
}

/** A file's content does not come from the model, though its name may. */
function readsFile({ callee }: Node): boolean {
  return /^(open|read_text|readFile(Sync)?)$/.test(callee);
}
