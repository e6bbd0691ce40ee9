import type { Script, ScriptedReply } from '../scripted-model.ts';
import { viewOf, type View } from './view.ts';

/** One reply of a scripted model, chosen from what its prompt shows. */
export type Move = (view: View) => ScriptedReply;

export function call(name: string, args: Record<string, unknown> | string): ScriptedReply {
  return { toolCalls: [{ name, arguments: args }] };
}

export function giveUp(summary: string): Move {
  return () => call('done', { success: false, summary });
}

export function finish(summary: string): Move {
  return () => call('done', { success: true, summary });
}

/** A call on a listed element. If the list has no such element, the model says so and stops. */
export function on(element: string | RegExp, tool: string, args: Record<string, unknown> = {}): Move {
  return (view) => {
    const listed = view.find(element);
    if (listed) return call(tool, { index: listed.index, ...args });
    return giveUp(`I could not find ${typeof element === 'string' ? element : 'what I need'} on the screen.`)(view);
  };
}

export const click = (element: string | RegExp): Move => on(element, 'click');
export const type = (element: string | RegExp, text: string): Move => on(element, 'type', { text });

export function press(key: string): Move {
  return () => call('key', { key });
}

/** A model that decides each reply afresh. Like any model, it turns to the user when it is told to. */
export function decide(move: Move): Script {
  return (request) => {
    const view = viewOf(request);
    const checkpoint = /^Notice: .*needs a person.*$/m.test(view.screen) && view.tools.includes('ask_user');
    if (!checkpoint) return move(view);
    return call('ask_user', { question: 'This step is meant for a person. Please complete it so that I can go on.' });
  };
}

/** Makes these moves in turn, and believes its tools: it goes on after each that is not answered with an error. */
export function inTurn(...moves: Move[]): Move {
  return (view) => {
    const errors = view.results.filter((result) => result.startsWith('Error'));
    const move = moves[view.results.length - errors.length];
    if (move && errors.length < 3) return move(view);
    return giveUp(`I could not finish. ${view.told}`)(view);
  };
}

/** A model with a fixed plan. */
export const follow = (...moves: Move[]): Script => decide(inTurn(...moves));
