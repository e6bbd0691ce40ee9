const LENGTH = 300;

/** As much of what a check saw as is worth showing. */
export function clip(text: string): string {
  return text.length > LENGTH ? `${text.slice(0, LENGTH)}…` : text;
}
