import type { Prompt } from '../../core/model.ts';
import type { ModelCall } from '../../recorder/taps/model/answer.ts';
import { fields } from '../../recorder/taps/model/dialects/json.ts';

/** What a request asks for, as far as that stays the same from run to run. */
export interface Kind {
  /** The form of the reply. A client cannot read one of another form. */
  wire: string;
  model: string;
  tools: string[];
  format: string;
}

export function kindOf({ dialect, method, path, model, stream }: ModelCall['request'], prompt?: Prompt): Kind {
  // A dialect has one endpoint. What precedes any other is the upstream's own prefix, which a replay may not share.
  const endpoint = dialect === 'unknown' ? `${method} ${path.replace(/^.*\/v\d\w*(?=\/)/, '')}` : dialect;
  const format = prompt?.replyFormat;
  // Many clients give every schema one name, or none.
  const properties = Object.keys(fields(fields(format?.schema).properties)).sort();
  return {
    wire: stream ? `${endpoint}, streamed` : endpoint,
    model: model ?? '',
    tools: (prompt?.tools ?? []).map(({ name }) => name).sort(),
    format: format ? `${format.name ?? 'JSON'}(${properties.join(', ')})` : '',
  };
}

export function describeKind({ wire, model, tools, format }: Kind): string {
  const asked = [tools.length > 0 && `tools ${tools.join(', ')}`, format && `reply format ${format}`];
  return [wire, model && `model ${model}`, ...asked].filter(Boolean).join('; ');
}

const sameAsk = (a: Kind, b: Kind): boolean => a.format === b.format && a.tools.join() === b.tools.join();
const formatName = ({ format }: Kind): string => format.replace(/\(.*/, '');

/** Ways for two kinds to be alike, from the closest. */
const LIKENESSES: ((a: Kind, b: Kind) => boolean)[] = [
  (a, b) => sameAsk(a, b) && a.model === b.model,
  sameAsk,
  (a, b) => a.format === b.format && a.tools.some((tool) => b.tools.includes(tool)),
];

/** Finds the recorded calls that may answer a live one. */
export class KindMatcher<Call extends { kind: Kind }> {
  private readonly recorded: Call[];
  /** Calls that the live agent has shown that it still makes. */
  private readonly claimed = new Set<Call>();

  constructor(recorded: Call[]) {
    this.recorded = recorded;
  }

  /** The closest that were recorded, used or not: a kind that has run out does not eat into another. */
  candidates(kind: Kind): Call[] {
    const readable = this.recorded.filter((call) => call.kind.wire === kind.wire);
    for (const alike of LIKENESSES) {
      const calls = readable.filter((call) => alike(call.kind, kind));
      for (const call of calls) this.claimed.add(call);
      if (calls.length > 0) return calls;
    }
    const free = readable.filter((call) => !this.claimed.has(call));
    const similar = free.filter(
      (call) => formatName(call.kind) === formatName(kind) && call.kind.tools.length > 0 === kind.tools.length > 0,
    );
    return similar.length > 0 ? similar : free;
  }
}
