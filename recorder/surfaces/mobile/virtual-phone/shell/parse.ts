// The part of the shell's grammar that one-line commands use.

export type Part = { quoted: boolean } & ({ text: string } | { variable: string } | { script: Script });
export type Word = Part[];

export interface Redirection {
  /** `both` is stdout and stderr. */
  from: number | 'both';
  operator: '>' | '>>' | '<' | '>&';
  target: Word;
}

export interface Step {
  words: Word[];
  /** In parentheses, in place of words. */
  group?: Script;
  redirections: Redirection[];
}

export interface Job {
  /** Each pipeline runs if the one before it ended as `after` asks. */
  pipelines: { after?: string; steps: Step[] }[];
  background: boolean;
}
export type Script = Job[];

export class ShellSyntaxError extends Error {
  /** Another line could complete it. */
  readonly incomplete: boolean;

  constructor(message: string, incomplete = false) {
    super(`syntax error: ${message}`);
    this.incomplete = incomplete;
  }
}

const KEYWORDS = /(if|for|while|until|case|function)(?=\s)/y;

export function parseScript(source: string): Script {
  const parser = new Parser(source);
  const script = parser.script();
  if (!parser.done) throw parser.unexpected();
  return script;
}

class Parser {
  private readonly source: string;
  private at = 0;

  constructor(source: string) {
    this.source = source;
  }

  get done(): boolean {
    return this.at >= this.source.length;
  }

  unexpected(): ShellSyntaxError {
    if (this.done) return new ShellSyntaxError('unexpected EOF', true);
    return new ShellSyntaxError(`unexpected '${this.take(/&&|\|\||[^]/y)?.[0].replace('\n', 'newline')}'`);
  }

  script(): Script {
    const jobs: Job[] = [];
    while ((this.skipLines(), !this.done && this.source[this.at] !== ')')) {
      const pipelines: Job['pipelines'] = [{ steps: this.pipeline() }];
      for (let after; (after = this.take(/&&|\|\|/y)?.[0]);) pipelines.push({ after, steps: this.pipeline() });
      const end = this.take(/[;&\n]|(?=\))|$/y);
      if (!end) throw this.unexpected();
      jobs.push({ pipelines, background: end[0] === '&' });
    }
    return jobs;
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source) ?? undefined;
    this.at += match?.[0].length ?? 0;
    return match;
  }

  private skipBlanks(): void {
    this.take(/(?:[ \t]|\\\n)*(?:#.*)?/y);
  }

  private skipLines(): void {
    do this.skipBlanks();
    while (this.take(/\n/y));
  }

  private pipeline(): Step[] {
    const steps = [this.step()];
    while (this.take(/\|(?!\|)/y)) steps.push(this.step());
    return steps;
  }

  private step(): Step {
    this.skipLines();
    const keyword = this.take(KEYWORDS)?.[0];
    if (keyword) throw new ShellSyntaxError(`'${keyword}' is not supported by the virtual phone`);
    const step: Step = { words: [], redirections: [], group: this.take(/\(/y) && this.enclosed() };
    for (;;) {
      this.skipBlanks();
      const [, from, operator] = this.take(/([012&]?)(>>|>&|>|<)[ \t]*/y) ?? [];
      const word = operator || !step.group ? this.word() : [];
      if (word.length === 0) {
        if (operator || (!step.group && step.words.length + step.redirections.length === 0)) throw this.unexpected();
        return step;
      }
      if (!operator) step.words.push(word);
      else {
        const stream = from === '&' ? 'both' : Number(from || (operator === '<' ? 0 : 1));
        step.redirections.push({ from: stream, operator: operator as Redirection['operator'], target: word });
      }
    }
  }

  private enclosed(): Script {
    const script = this.script();
    if (!this.take(/\)/y)) throw new ShellSyntaxError("unmatched '('", true);
    return script;
  }

  private word(): Word {
    const parts: Word = [];
    for (;;) {
      if (this.take(/\\\n$/y)) throw this.unexpected();
      if (this.take(/\\\n/y)) continue;
      const literal = this.take(/'([^']*)'|\\([^]?)/y);
      if (literal) parts.push({ text: literal[1] ?? literal[2] ?? '', quoted: true });
      else if (this.take(/'/y)) throw new ShellSyntaxError('no closing quote', true);
      else if (this.take(/"/y)) parts.push(...this.doubleQuoted());
      else {
        const part = this.expansion(false) ?? this.text(/[^ \t\n;&|<>()'"\\$`]+|\$/y, false);
        if (!part) return parts;
        parts.push(part);
      }
    }
  }

  private doubleQuoted(): Word {
    const parts: Word = [{ text: '', quoted: true }];
    while (!this.take(/"/y)) {
      const part = this.expansion(true) ?? this.text(/\\([$`"\\])|\\()\n|[^"\\$`]+|[\\$]/y, true);
      if (!part) throw new ShellSyntaxError('no closing quote', true);
      parts.push(part);
    }
    return parts;
  }

  private text(pattern: RegExp, quoted: boolean): Part | undefined {
    const match = this.take(pattern);
    return match && { text: match[1] ?? match[2] ?? match[0], quoted };
  }

  private expansion(quoted: boolean): Part | undefined {
    if (this.take(/\$\(/y)) return { script: this.enclosed(), quoted };
    const inner = this.take(/`([^`]*)`/y)?.[1];
    if (inner !== undefined) return { script: parseScript(inner), quoted };
    if (this.take(/`/y)) throw new ShellSyntaxError('no closing quote', true);
    const name = this.take(/\$(?:([A-Za-z_]\w*|[\d?$#@*!])|\{(\w+|\?)\})/y);
    return name && { variable: name[1] ?? name[2] ?? '', quoted };
  }
}
