import { contentOf, imagesOf, type ChatRequest } from '../scripted-model.ts';

/** An entry of the prompt's element list. */
export interface Listed {
  index: number;
  /** What follows its number, such as `textbox "Title" value="Milk" focused`. */
  line: string;
}

/** All that a scripted model knows: one prompt of the reference agent's, taken apart. */
export interface View {
  /** The latest screen, as the prompt words it, with any notices. */
  screen: string;
  elements: Listed[];
  /** The latest screenshot, as a PNG. */
  image?: Buffer;
  /** What the tools answered to each call so far. A call that was refused starts with "Error". */
  results: string[];
  /** The latest of them, or nothing. */
  told: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The first element whose line starts with these words, or fits this expression. */
  find(element: string | RegExp): Listed | undefined;
}

export function viewOf({ messages, tools }: ChatRequest): View {
  const latest = messages.at(-1);
  const screen = latest ? contentOf(latest) : '';
  const elements = [...screen.matchAll(/^\[(\d+)\] (.*)$/gm)].map(([, index, line = '']) => ({
    index: Number(index),
    line,
  }));
  const results = messages.filter(({ role }) => role === 'tool').map(contentOf);
  return {
    screen,
    elements,
    image: latest && imagesOf(latest).at(-1),
    results,
    told: results.at(-1) ?? '',
    tools: (tools ?? []).flatMap((tool) => tool.function?.name ?? []),
    find: (element) =>
      elements.find(({ line }) => (typeof element === 'string' ? line.startsWith(element) : element.test(line))),
  };
}
