/** A part of a reply in which calls may be written. */
export interface Passage {
  text: string;
  /** The reply says that this is its action, so a name that means nothing to us is a call all the same. */
  marked: boolean;
}

const THINKING_TAGS = ['think', 'thinking', 'thought', 'reasoning'];
const ACTION_TAGS = ['action', 'answer', 'execute', 'code'];
const ACTION_LABEL =
  /^[ #*>-]{0,8}(?:(?:next|grounded) )?(?:action|act|do|command|cmd|move|op|operation|execute|next)(?: \d+)?[ *]{0,3}[:：][ *]{0,3}/gim;
const INLINE_LABEL = /[.!?。] {0,2}Action: ?/g;
const OTHER_LABEL =
  /^[ #*]{0,8}(observation|thought|summary|reason(ing)?|reflection|explanation|memory|plan|note)( \d+)?[ *]{0,3}[:：]/im;

/** The text of the first such element, which may lack its end tag; undefined if there is none. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  if (start < 0) return undefined;
  const end = text.indexOf(`</${tag}>`, start);
  return text.slice(start + tag.length + 2, end < 0 ? undefined : end).trim();
}

/** A call that the model only thought of is not one that it made. */
export function withoutThinking(text: string): string {
  return THINKING_TAGS.reduce((rest, tag) => {
    const end = rest.lastIndexOf(`</${tag}>`);
    return end < 0 ? rest : rest.slice(0, Math.max(0, rest.indexOf(`<${tag}>`))) + rest.slice(end + tag.length + 3);
  }, text).trim();
}

/** The action's tag or labelled lines; failing those, the last code fence; failing that, the whole reply. */
export function passagesOf(text: string): Passage[] {
  const inTag = ACTION_TAGS.map((tag) => tagged(text, tag)).find(Boolean);
  const marked = inTag === undefined ? labelled(text) : [inTag];
  if (marked.length > 0) return marked.map((each) => ({ text: unfenced(each), marked: true }));
  return [{ text: unfenced(text), marked: false }];
}

/** What follows each `Action:`, up to an observation that the model went on to make up. */
export function labelled(text: string): string[] {
  const atLineStart = text.split(ACTION_LABEL);
  const sections = (atLineStart.length > 1 ? atLineStart : text.split(INLINE_LABEL)).slice(1);
  const observed = sections.findIndex((section) => /^observation( \d+)?:/im.test(section));
  return sections
    .slice(0, observed < 0 ? undefined : observed + 1)
    .map((section) => section.slice(0, OTHER_LABEL.exec(section)?.index).trim());
}

function unfenced(text: string): string {
  const fence = text.split('```').findLast((_, at) => at % 2 === 1);
  const inner = fence?.replace(/^[a-z]*\r?\n(?=\s*\S)/, '') ?? text;
  return inner.trim().replace(/^`([^`]+)`\.?$/, '$1');
}
