import type { Observation } from '../driver.ts';
import type { ChatMessage, ToolSpec } from '../model.ts';
import { describeObservation } from '../observation.ts';
import type { Options } from '../options.ts';
import { shrink, type Picture } from '../screenshot.ts';

const LONG_SIDE = 1024;
/** Under 1 MiB once it is base64, the smallest limit that clients commonly have. */
const IMAGE_BYTES = 750_000;
const IMAGE_TOKENS = 1600;
/** The model's tokenizer is unknown. Prose has about four bytes a token, and lists of numbers not much over two. */
const BYTES_PER_TOKEN = 2;
const USUAL = { controls: 200, text: 4000, name: 200 };

export function fitPicture(whole: Picture): Picture {
  let picture = shrink(whole, LONG_SIDE);
  while (picture.png.length > IMAGE_BYTES) picture = shrink(whole, Math.max(picture.width, picture.height) * 0.75);
  return picture;
}

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

export interface Conversation {
  opening: ChatMessage[];
  /** Each is a reply with the answers to its calls, and is kept or dropped whole. */
  turns: ChatMessage[][];
  tools: ToolSpec[];
}

/** The latest turns and as much of the screen as the window holds, beside the reply. */
export function fitPrompt(
  { opening, turns, tools }: Conversation,
  seen: Observation,
  { contextWindow, maxTokens, vision }: Pick<Options, 'contextWindow' | 'maxTokens' | 'vision'>,
): { turns: ChatMessage[][]; screen: string } {
  const tokens = contextWindow - (maxTokens ?? Math.min(1024, contextWindow / 8)) - (vision ? IMAGE_TOKENS : 0);
  const room = tokens * BYTES_PER_TOKEN - bytesOf([opening, tools]);
  if (room < 400) throw new Error(`The task and the tools leave no room for a screen in ${contextWindow} tokens.`);

  const forScreen = room - Math.min(bytesOf(turns), room / 3);
  let screen = describeObservation(seen, USUAL);
  for (let share = 0.7; bytesOf(screen) > forScreen; share *= 0.7) {
    const [controls, text] = [Math.floor(USUAL.controls * share), USUAL.text * share];
    screen = describeObservation(
      { ...seen, panes: controls > 0 ? seen.panes : [] },
      { controls, text, name: Math.min(80, text) },
    );
  }
  let left = room - bytesOf(screen);
  const firstDropped = turns.findLastIndex((turn) => (left -= bytesOf(turn)) < 0);
  return { turns: turns.slice(firstDropped + 1), screen };
}
