import { scriptOf } from '../program/apis.ts';
import { sourcesOf } from '../program/flow.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const LISTS_CONTROLS =
  /(querySelectorAll|^)[^\n]{0,200}\bbutton\b[^\n]{0,200}\binput\b|(querySelectorAll|^)[^\n]{0,200}\binput\b[^\n]{0,200}\bbutton\b/;
const FRAMES = /^(frames|child_?frames|frame_?locator|content_?frame|frame|getFrameTree)$/i;

export const mainFrameOnly: Rule = {
  id: 'main-frame-only',
  pattern: 'state-exposure-gap',
  contract: "The model's list of a page's controls must hold those in its frames.",
  missingGuard: 'Collect the controls of every frame.',
  example: {
    language: 'python',
    defect: `
def step(page, client):
    controls = page.query_selector_all("a, button, input")
    client.chat.completions.create(messages=[str(controls)])`,
    guard: `
def step(page, client):
    controls = [frame.query_selector_all("a, button, input") for frame in page.frames]
    client.chat.completions.create(messages=[str(controls)])`,
  },
  find(program) {
    const seesFrames = (node: Node): boolean =>
      (node.is('member') && FRAMES.test(node.name)) ||
      (node.is('text') && /contentDocument|contentWindow/.test(node.name));
    const aware = new Set(program.files.filter(({ nodes }) => nodes.some(seesFrames)).map((file) => file.home));
    const shown = new Set(program.sites('model').flatMap((call) => call.args.flatMap((each) => sourcesOf(each).nodes)));
    return program
      .sites('query', 'box')
      .filter((site) => shown.has(site) && !aware.has(site.scope.file.home) && LISTS_CONTROLS.test(scriptOf(site)))
      .map((at) => ({
        at,
        message:
          'Controls are listed from the main frame alone, so a form or a consent wall in a frame is never shown.',
      }));
  },
};
