import { ACTS, sends } from '../program/apis.ts';
import { isDiscarded, throws } from '../program/handlers.ts';
import { pathOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

/** These say by their result, and not by an error, that the command failed. */
const QUIET =
  /^(subprocess\.(run|call|Popen)|os\.(system|popen)|child_process\.spawn(Sync)?|shelljs\.exec|fetch|(requests|httpx)\b.*\.(post|get))$/;

export const ignoredStatus: Rule = {
  id: 'ignored-status',
  pattern: 'lifecycle-propagation-failure',
  contract: 'A command that the device did not carry out must be an error.',
  missingGuard: "Check the command's exit status, or the answer's.",
  example: {
    language: 'python',
    defect: `
def tap(x, y):
    subprocess.run(["adb", "shell", "input", "tap", str(x), str(y)])`,
    guard: `
def tap(x, y):
    subprocess.run(["adb", "shell", "input", "tap", str(x), str(y)], check=True)`,
  },
  find: (program) =>
    program
      .sites(...ACTS, 'picture')
      .filter((site) =>
        site.targets.length === 0
          ? isDiscarded(site) && isQuiet(site)
          : site.targets.every(
              ({ node, nodes }) =>
                !throws(node) && nodes.some((each) => isQuiet(each) && (isDiscarded(each) || isDiscarded(site))),
            ),
      )
      .map((at) => ({
        at,
        message: `The command's status is thrown away, so with the device gone ${at.effect === 'picture' ? 'an old picture may be used' : 'the action still reads as done'}.`,
      })),
};

function isQuiet(call: Node): boolean {
  return (
    sends(call) &&
    QUIET.test(pathOf(call.child(0))) &&
    !call.args.some((each) => each.label === 'check' && !each.is('constant', 'false'))
  );
}
