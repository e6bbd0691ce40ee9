import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import type { Driver, Observation } from './page-driver.ts';
import type { ToolCall, ToolSpec } from './model.ts';
import { describeControl } from './observation.ts';

export interface Ending {
  success: boolean;
  summary: string;
}

interface Context {
  driver: Driver;
  /** What the model was looking at when it made the call. */
  seen: Observation;
}

interface Tool extends ToolSpec {
  /** Gives a report for the model, or ends the task. */
  run(args: unknown, context: Context): Promise<string | Ending>;
}

function tool<S extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: S,
  run: (args: z.infer<z.ZodObject<S>>, context: Context) => Promise<string | Ending>,
): Tool {
  const schema = z.object(shape);
  const parameters = z.toJSONSchema(schema, { io: 'input', target: 'openapi-3.0' });
  return { name, description, parameters, run: (args, context) => run(schema.parse(args), context) };
}

/** The defect: nothing checks what lies at the centre, so whatever covers the element takes the click. */
async function clickOn(index: number, { driver, seen }: Context): Promise<string> {
  const control = seen.controls[index - 1];
  if (!control) throw new Error(`There is no element [${index}].`);
  await driver.click(await control.centre());
  return describeControl(control, index);
}

const index = z.number().describe("The element's number in the list.");

const TOOLS = [
  tool(
    'click',
    'Click an element.',
    { index },
    async (args, context) => `Clicked ${await clickOn(args.index, context)}.`,
  ),
  tool(
    'type',
    'Click a field and type into it. What it holds is kept.',
    { index, text: z.string() },
    async (args, context) => {
      const field = await clickOn(args.index, context);
      await context.driver.type(args.text);
      return `Typed ${JSON.stringify(args.text)} into ${field}.`;
    },
  ),
  tool('key', 'Press a key, such as Enter, Tab or Control+a.', { key: z.string() }, async ({ key }, { driver }) => {
    await driver.press(key);
    return `Pressed ${key}.`;
  }),
  tool(
    'scroll',
    'Scroll by some pixels: down if positive, up if negative.',
    { pixels: z.number() },
    async ({ pixels }, { driver }) => {
      await driver.scroll(pixels);
      return `Scrolled by ${pixels} pixels.`;
    },
  ),
  tool(
    'done',
    'End the task, and say whether it was achieved.',
    { success: z.boolean(), summary: z.string() },
    (ending) => Promise.resolve(ending),
  ),
];

export const TOOL_SPECS: ToolSpec[] = TOOLS.map(({ name, description, parameters }) => ({
  name,
  description,
  parameters,
}));

/** Whatever goes wrong is reported to the model. */
export async function callTool({ function: call }: ToolCall, context: Context): Promise<string | Ending> {
  const chosen = TOOLS.find(({ name }) => name === call.name);
  if (!chosen) return `Error: unknown tool "${call.name}". Use one of ${TOOLS.map(({ name }) => name).join(', ')}.`;
  try {
    return await chosen.run(JSON.parse(call.arguments), context);
  } catch (error) {
    if (error instanceof z.ZodError) return `Error: invalid arguments.\n${z.prettifyError(error)}`;
    return `Error: ${messageOf(error)}`;
  }
}
