import { ACTS, LOOKS } from '../program/apis.ts';
import { doesWithin } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import { choiceIn } from '../program/guards.ts';
import type { Rule } from './rule.ts';

const DONE = /^(done|finish(ed)?|complete|success)$/i;

export const unseenFinish: Rule = {
  id: 'unseen-finish',
  pattern: 'observation-hallucination',
  contract: 'A task is done only when the screen has been seen after its last action.',
  missingGuard: 'Look again before accepting a finish that follows other actions in one reply.',
  example: {
    language: 'python',
    defect: `
def carry_out(page, actions):
    for action in actions:
        if action["type"] == "done":
            return True
        page.click(action["selector"])`,
    guard: `
def carry_out(page, actions):
    for action in actions:
        if action["type"] == "done":
            return action["expect"] in page.content()
        page.click(action["selector"])`,
  },
  find: (program) =>
    program.every('if').flatMap((branch) => {
      const choice = choiceIn(branch.child(0));
      const loop = branch.above.find((each) => each.is('loop'));
      if (!choice?.words.some((word) => DONE.test(word)) || !loop?.child(0).is('assign', 'in')) return [];
      const batch = loop.child(0).child(1);
      const ends = branch.child(1).all.some((each) => each.is('return') || each.is('break'));
      const asksPlace = branch.child(1).all.some((each) => each.is('if'));
      if (
        !ends ||
        asksPlace ||
        !doesWithin(loop, ACTS) ||
        doesWithin(loop.child(1), ['model']) ||
        doesWithin(branch.child(1), LOOKS)
      )
        return [];
      if (!sourcesOf(batch).isGiven) return [];
      return {
        at: branch.child(0),
        message: 'A reply can act and finish at once, so success is claimed before anything has seen the effect.',
      };
    }),
};
