import path from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { ContentPart, ToolCall } from '../../core/model.ts';
import { convert, nameOf, type Setting } from './convert/convert.ts';
import { textParts, type Draft } from './convert/draft.ts';
import { inlinePicture, pictureWithin, type Picture } from './convert/pictures.ts';
import { jsonHead, parseDocument, readText, shaped } from './convert/text.ts';
import type { Importer } from './importer.ts';

const WHAT = 'a browser-use history';
const words = z.string().nullish();
const fields = z.record(z.string(), z.unknown());
const seconds = z.number().max(1e11, 'a time should be in seconds since 1970');
const mind = { thinking: words, evaluation_previous_goal: words, memory: words, next_goal: words };

const itemSchema = z.object({
  // Older files nest the model's thoughts in `current_state`.
  model_output: z.object({ ...mind, current_state: z.object(mind).nullish(), action: z.array(fields) }).nullable(),
  result: z.array(
    z.object({
      is_done: z.boolean().nullish(),
      error: words,
      extracted_content: words,
      long_term_memory: words,
      judgement: z
        .object({
          verdict: z.boolean(),
          reasoning: words,
          failure_reason: words,
          reached_captcha: z.boolean().nullish(),
        })
        .nullish(),
    }),
  ),
  state: z.object({
    url: words,
    title: words,
    screenshot: words,
    screenshot_path: words,
    interacted_element: z.array(fields.nullable()).nullish(),
  }),
  metadata: z
    .object({
      step_start_time: seconds,
      step_end_time: seconds,
      step_number: z.number().nullish(),
    })
    .nullish(),
  state_message: words,
});
type Item = z.infer<typeof itemSchema>;

const UNTIMED_STEP_MS = 1000;
const OUT_OF_STEPS = /^Failed to complete task in maximum steps/;
/** Where browser-use leaves its screenshots. The whole of that folder may have been copied. */
const OWN_PLACE = /(?:^|\/)(browser_use_agent_[\w-]+\/screenshots\/step_\d+\.png)$/;

export const browserUse: Importer = {
  what: WHAT,
  recognises: (source) =>
    /"history"\s*:\s*\[\s*(\]\s*[},]|\{[^]*"(model_output|interacted_element)"\s*:)/.test(jsonHead(source)),
  bring(source, context) {
    const written = parseDocument(readText(source.path));
    const { history } = shaped(z.object({ history: z.array(itemSchema) }), written, WHAT);
    if (history.length === 0) throw new InputError('This history has no steps.');
    const noPictures = 'no screenshot came with the history';
    const write = (draft: Draft): Setting => writeHistory(history, source.path, draft);
    return convert(source, { kind: 'browser-use', what: WHAT, content: history, noPictures, write }, context);
  },
};

function writeHistory(history: Item[], file: string, draft: Draft): Setting {
  const first = history.find(({ metadata }) => metadata)?.metadata?.step_start_time;
  const clock = (time: number | undefined): number => ((time ?? NaN) - (first ?? NaN)) * 1000;
  const lost: string[] = [];
  const outOfSteps = OUT_OF_STEPS.test(history.at(-1)?.result[0]?.error ?? '');
  let end = -1;
  let location: string | undefined;
  for (const item of outOfSteps ? history.slice(0, -1) : history) {
    const from = Math.max(end + 1, clock(item.metadata?.step_start_time) || 0);
    end = item.metadata ? Math.max(from, clock(item.metadata.step_end_time) - 1) : from + UNTIMED_STEP_MS - 1;
    const { url, screenshot, screenshot_path: named } = item.state;
    // Just before the step, since it is where the step before led.
    if (url && url !== location)
      draft.emit(Math.max(0, from - 0.5), { type: 'navigation', phase: 'commit', location: (location = url) });
    const picture = screenshot ? inlinePicture(screenshot) : named ? findScreenshot(named, file) : undefined;
    if (named && !picture) lost.push(named);
    writeStep(item, picture ? [draft.screenshot(from, picture)] : [], from, end, draft);
  }
  const last = history.at(-1)?.result.at(-1);
  draft.exit(Math.max(0, end), outOfSteps ? 'step-limit' : last?.error && !last.is_done ? 'error' : 'end');

  const messages = history.flatMap((item) => item.state_message ?? []);
  draft.missing('oracle', "a history holds only the agent's own verdict");
  draft.missing(
    'whole prompts',
    `a history keeps only each step's ${messages.length > 0 ? 'state' : 'address and title'}`,
  );
  draft.missingPictures(lost, 'beside the history. Copy its screenshots folder there before you import it');
  return {
    task: nameOf(file),
    surface: 'web',
    instruction: /<user_request>([^]*?)<\/user_request>/.exec(messages[0] ?? '')?.[1],
    agent: 'browser-use',
    startedAt: first === undefined ? undefined : first * 1000,
  };
}

/** Only a step's start and end are known, so all that follows the prompt is put at its end. */
function writeStep(item: Item, picture: ContentPart[], from: number, to: number, draft: Draft): void {
  const { model_output: output, result: results, state, metadata } = item;
  const calls = output?.action.map((action, at) => callOf(action, `${draft.events.length}-${at}`)) ?? [];
  const place = state.url ? `Current url: ${state.url}${state.title ? `\nTitle: ${state.title}` : ''}` : '';
  const asked = {
    from,
    to,
    shown: [{ role: 'user' as const, parts: [...textParts(item.state_message ?? place), ...picture] }],
  };
  if (!output) {
    const error = results.flatMap((result) => result.error ?? []).join('\n');
    return draft.modelCall({ ...asked, error: error || 'The history holds no reply.' });
  }
  const thoughts = output.current_state ?? output;
  const said = { Evaluation: thoughts.evaluation_previous_goal, Memory: thoughts.memory, Goal: thoughts.next_goal };
  const text = Object.entries(said).flatMap(([name, words]) => (words ? `${name}: ${words}` : []));
  const reply = { text: text.join('\n'), reasoning: thoughts.thinking ?? undefined, toolCalls: calls };
  // Step 0 is what the script did before the model was first asked.
  if (metadata?.step_number !== 0) draft.modelCall({ ...asked, reply });

  // A batch stops at an error or a new page. An exception takes the results before it along, so whose it is is not known.
  calls.slice(0, results.length).forEach((call, at) => {
    const { error, extracted_content: content, long_term_memory: memory, judgement } = results[at] ?? {};
    const id = draft.toolCall(to, call);
    const element = describeElement(state.interacted_element?.[at]);
    if (element) draft.emit(to, { type: 'agent.note', text: `For ${call.name}, browser-use chose ${element}` });
    draft.toolResult(to, id, Boolean(error), textParts(error, content ?? memory));
    if (!judgement) return;
    const verdict = `${judgement.verdict ? 'done' : 'not done'}${judgement.reached_captcha ? ', and met a CAPTCHA' : ''}`;
    const why = judgement.failure_reason || judgement.reasoning || '';
    draft.emit(to, {
      type: 'agent.note',
      text: `browser-use's judge, a model, found the task ${verdict}. ${why}`.trim(),
    });
  });
}

function callOf(action: Record<string, unknown>, id: string): ToolCall {
  const [name = '', args = {}] = Object.entries(action).find(([, value]) => value !== null) ?? [];
  return { id, name, arguments: JSON.stringify(args) };
}

const elementSchema = z.object({
  tag_name: words,
  node_name: words,
  ax_name: words,
  xpath: words,
  x_path: words,
  attributes: z.object({ id: words, type: words }).nullish(),
});

function describeElement(written: unknown): string | undefined {
  const element = elementSchema.safeParse(written).data;
  const tag = (element?.node_name ?? element?.tag_name)?.toLowerCase();
  if (!element || !tag) return undefined;
  const attributes = Object.entries(element.attributes ?? {}).map(([name, value]) => ` ${name}="${value}"`);
  const xpath = element.x_path ?? element.xpath;
  return `<${tag}${attributes.join('')}>${element.ax_name ? ` '${element.ax_name}'` : ''}${xpath ? ` at ${xpath}` : ''}`;
}

/** The path that a history names is on the machine that made it. Only its end is looked for, and only beside the history. */
function findScreenshot(named: string, history: string): Picture | undefined {
  const own = OWN_PLACE.exec(named.replaceAll('\\', '/'))?.[1];
  const name = path.win32.basename(named);
  const folder = path.dirname(history);
  return (
    (own === undefined ? undefined : pictureWithin(folder, own)) ??
    (/^step_\d+\.\w+$/.test(name) ? pictureWithin(folder, `screenshots/${name}`, name) : undefined)
  );
}
