// Comments such as `# faillab-ignore fixed-wait: the kiosk has no ready signal`.
import type { Place, RuleInfo } from '../../core/defects.ts';
import type { Suppression } from '../../core/source-check.ts';

const DIRECTIVE = /(?:#|\/\/|\/\*|<!--)\s*faillab-ignore(-file)?(?![\w-])(.*)/;
const COMMENT = /^\s*(#|\/\/|\{?\/?\*|<!--|\{#)/;
const CLOSING = /(\*\/\}?|-->|#\})$/;

interface Directive {
  file: string;
  at: number;
  /** The line that it speaks of. Undefined for the whole file. */
  line: number | undefined;
  names: string[];
  reason: string;
  isUsed: boolean;
}

export class Suppressions {
  private readonly directives: Directive[] = [];
  private readonly faults: { file: string; at: number; what: string }[] = [];
  private readonly hidden = new Map<string, Suppression>();

  constructor(files: ReadonlyMap<string, string[]>, rules: readonly RuleInfo[]) {
    const known = new Set<string>(rules.flatMap(({ id, pattern }) => [id, pattern]));
    for (const [file, lines] of files)
      for (const [index, text] of lines.entries()) {
        const found = text.includes('faillab-ignore') && DIRECTIVE.exec(text);
        if (!found) continue;
        const [, list = '', why = ''] = /^(.*?)(?:(?::|\s--?\s|[–—])(.*))?$/.exec(bare(found[2] ?? '')) ?? [];
        const [names, reason, at] = [list.split(/[\s,]+/).filter(Boolean), why.trim(), index + 1];
        const unknown = names.find((name) => !known.has(name));
        if (names.length === 0 || !reason)
          this.faults.push({ file, at, what: 'needs a rule and a reason, as in `faillab-ignore RULE: why`' });
        else if (unknown)
          this.faults.push({ file, at, what: `names "${unknown}", which \`faillab check --rules\` does not list` });
        else
          this.directives.push({
            file,
            at,
            line: found[1] ? undefined : lineMeant(lines, index),
            names,
            reason,
            isUsed: false,
          });
      }
  }

  hides({ id, pattern }: RuleInfo, place: Place): boolean {
    const directive = this.directives.find(
      ({ file, line, names }) =>
        file === place.file &&
        (line === undefined || line === place.line || line === place.endLine) &&
        (names.includes(id) || names.includes(pattern)),
    );
    if (!directive) return false;
    directive.isUsed = true;
    this.hidden.set(`${id} ${place.file}:${place.line}`, { rule: id, ...place, reason: directive.reason });
    return true;
  }

  get suppressed(): Suppression[] {
    return [...this.hidden.values()];
  }

  /** The comments that did nothing. */
  warnings(shown: (file: string) => string): string[] {
    const idle = this.directives.filter(({ isUsed }) => !isUsed).map((each) => ({ ...each, what: 'hides nothing' }));
    return [...this.faults, ...idle].map(({ file, at, what }) => `${shown(file)}:${at}: faillab-ignore ${what}.`);
  }
}

function bare(text: string): string {
  return text.trim().replace(CLOSING, '');
}

/** Its own line if that has code, or else the next that has. */
function lineMeant(lines: string[], index: number): number {
  return lines.findIndex((text, at) => at >= index && text.trim() !== '' && !COMMENT.test(text)) + 1;
}
