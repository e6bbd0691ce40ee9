/** What a scripted model can ask for, in whatever form its agent takes. It finds elements by name in what it was shown. */
export interface Model {
  /** The page as the agent shows it now. */
  look(): Promise<string>;
  click(name: string): Promise<void>;
  type(name: string, text: string): Promise<void>;
  select(name: string, option: string): Promise<void>;
  /** Types wherever the focus is, and presses Enter. */
  enter(text: string): Promise<void>;
  scroll(): Promise<void>;
  wait(): Promise<void>;
  /** Goes to the tab that has just opened. */
  followTab(): Promise<void>;
  finish(success: boolean, text: string): Promise<void>;
}

/** The first group of the first match. */
export function findIn(page: string, pattern: RegExp) {
  const found = pattern.exec(page);
  if (!found) throw new Error(`The model was shown nothing like ${pattern}:\n${page}`);
  return found[1];
}
