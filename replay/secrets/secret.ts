import type { SecretKind } from '../../core/redaction.ts';

export interface Secret {
  /** As in its placeholder and its variable. It says where the secret came from, and nothing of its value. */
  name: string;
  value: string;
  kind: SecretKind;
  origin: string;
  /** The variable that holds it. */
  variable?: string;
}

const STRONG_FROM = 8;
/** Passwords that are also what pages and programs call things. */
const VOCABULARY =
  /^(pass(word|wd|code|phrase)?|pin|secret|token|key|admin(istrator)?|user(name)?|login|root|test(ing)?|demo|guest|text|name|value|code|e?mail|true|false|null|none|default|postgres|database|function|document)$/i;

/** A secret that other text holds by chance, so that it counts only as a whole word, and never in structure. */
export function isWeak(value: string): boolean {
  return value.length < STRONG_FROM || /^\d+$/.test(value) || isVocabulary(value);
}

export function isVocabulary(value: string): boolean {
  return VOCABULARY.test(value);
}

/** What stands in for a secret. One that was typed letter for letter is the failure, and must stay to be seen. */
export function isStandIn(value: string): boolean {
  return /^(\{\{ ?[\w.-]+ ?\}\}|\$\{\w+\}|%[A-Z_]+%|<secret>[\w.-]+<\/secret>|\[redacted\])$|\{(secret|env):\w+|faillab-stand-in-\d/.test(
    value,
  );
}

export function nameFrom(words: string, otherwise: string): string {
  const name = (words.toUpperCase().match(/[A-Z\d]+/g) ?? []).join('_');
  return name.slice(0, 60) || otherwise;
}

/** The secrets of one export: each value once, and each name once. */
export class SecretList {
  private readonly byValue = new Map<string, Secret>();
  private readonly names: Set<string>;

  /** `taken`: the names of placeholders that the runs already hold. Only a named secret may share one. */
  constructor(taken: Iterable<string> = []) {
    this.names = new Set(taken);
  }

  get all(): Secret[] {
    return [...this.byValue.values()];
  }

  add(secret: Secret): void {
    if (!secret.value.trim() || this.byValue.has(secret.value) || isStandIn(secret.value)) return;
    const isTaken = (name: string): boolean =>
      secret.kind === 'named' ? this.all.some((each) => each.name === name) : this.names.has(name);
    let name = secret.name;
    for (let count = 2; isTaken(name); count++) name = `${secret.name}_${count}`;
    this.names.add(name);
    this.byValue.set(secret.value, { ...secret, name });
  }

  /** Whether it is a known secret, or the start of one. */
  begins(value: string): boolean {
    return [...this.byValue.keys()].some((known) => known.startsWith(value));
  }
}
