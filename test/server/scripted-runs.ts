// Both tracks of a made-up run, of any length, written with no browser and no model.
import type { NewEvent } from '../../core/events.ts';
import type { ContentPart, Message, Prompt } from '../../core/model.ts';
import type { PatternId } from '../../core/taxonomy.ts';
import type { UiNode } from '../../core/ui.ts';
import type { Lab } from '../../recorder/store/lab.ts';

export const STEP_MS = 150;
export const VIEWPORT = { width: 1280, height: 720 };
const LINKS = 60;

interface Options {
  /** Whether each prompt repeats every earlier call and result. */
  history?: boolean;
  /** What the links, the page and the reply are called. */
  words?: string;
  image?: ContentPart;
}

/** At step N the page lists links `Order N.0` and on, and the model clicks `Order N.1`. These must start a run. */
export function scriptedSteps(lab: Lab, count: number, { history = true, words = 'Order', image }: Options = {}) {
  const events: NewEvent[] = [];
  const add = (event: NewEvent) => events.push(event);
  const tools = [{ name: 'click', parameters: { type: 'object', properties: { index: { type: 'integer' } } } }];
  let earlier: Message[] = [];
  for (let step = 1; step <= count; step++) {
    const t = step * STEP_MS;
    const links = Array.from({ length: LINKS }, (_, at): UiNode => {
      const box = { x: 40 + (at % 4) * 300, y: 40 + Math.floor(at / 4) * 44, width: 260, height: 32 };
      return { role: 'link', name: `${words} ${step}.${at}`, box, states: ['interactive'] };
    });
    const tree = { role: 'document', name: words, box: { x: 0, y: 0, ...VIEWPORT }, children: links };
    const page = { location: `https://shop.example/${step}`, title: words, viewport: VIEWPORT };
    add({ type: 'snapshot', t: t - 50, window: 'w1', ...page, tree: lab.blobs.put(JSON.stringify(tree)) });

    const listing = links.map(({ name }, at) => `[${at}] link "${name}"`).join('\n');
    const messages: Message[] = [
      { role: 'system', parts: [{ type: 'text', text: 'Open each order in turn.' }] },
      ...earlier,
      { role: 'user', parts: [{ type: 'text', text: listing }, ...(image ? [image] : [])] },
    ];
    const prompt = lab.blobs.put(JSON.stringify({ tools, messages } satisfies Prompt));
    const wire = { dialect: 'openai-chat', method: 'POST', path: '/', stream: false, bytes: 1 };
    const request = add({ type: 'model.request', t, ...wire, model: 'scripted', prompt });
    const call = { id: `call-${step}`, name: 'click', arguments: '{"index":1}' };
    const reply = { text: `Opening ${words} ${step}.1`, toolCalls: [call] };
    add({ type: 'model.response', t: t + 40, request, source: 'upstream', status: 200, headers: {}, reply });

    const target = links[1]!;
    const point = { kind: 'pointer', x: target.box.x + 20, y: target.box.y + 10 } as const;
    const input = add({ type: 'input', t: t + 60, via: 'device', window: 'w1', input: { ...point, phase: 'down' } });
    add({ type: 'hit', t: t + 60, input, target });
    add({ type: 'input', t: t + 65, via: 'device', window: 'w1', input: { ...point, phase: 'up' } });
    add({ type: 'agent.output', t: t + 70, stream: 'stdout', text: `step ${step}\n` });
    const content = [{ type: 'text', text: `Clicked ${target.name}` } as const];
    earlier = [
      ...(history ? earlier : []),
      { role: 'assistant', parts: [{ type: 'tool-call', ...call }] },
      { role: 'tool', parts: [{ type: 'tool-result', callId: call.id, content }] },
    ];
  }
  return events;
}

/** Rewrites an ended run's findings, as diagnosing it again may. */
export function rediagnose(lab: Lab, id: string, patterns: PatternId[], message = 'A slip.') {
  const manifest = lab.manifest(id)!;
  const findings = patterns.map((pattern) => ({ pattern, step: 1, message, evidence: [], confidence: 1 }));
  lab.saveManifest({ ...manifest, result: { ...manifest.result!, primary: patterns[0] ?? null, findings } });
}
