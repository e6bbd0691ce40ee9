import { Refusal, type Guards } from './guards.ts';

const PLACEHOLDER = /\{\{\s*([\w.-]+)\s*\}\}/g;
const PAGE_PX = 500;

/** The text to send. Braces that the task itself spells out are meant as they are. */
export function textToType(text: string, instruction: string, secrets: Map<string, string>, guards: Guards): string {
  if (!guards.has('parameter-semantics-error')) return text;
  return text.replace(PLACEHOLDER, (placeholder, name: string) => {
    const value = secrets.get(name) ?? (instruction.includes(placeholder) ? placeholder : undefined);
    if (value === undefined) throw new Refusal(`${placeholder} has no value, so nothing was typed.`);
    return value;
  });
}

/** Keeps secrets from the model, which a field may show once they are typed. */
export function concealed(text: string, secrets: Map<string, string>): string {
  let shown = text;
  for (const [name, value] of secrets)
    for (const form of [JSON.stringify(value).slice(1, -1), value]) shown = shown.replaceAll(form, `{{${name}}}`);
  return shown;
}

export function distanceToScroll(pixels: number, guards: Guards): number {
  return guards.has('parameter-semantics-error') ? pixels : Math.sign(pixels) * PAGE_PX;
}
