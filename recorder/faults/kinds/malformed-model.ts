import type { ModelInjector } from '../injector.ts';
import { writeReply, type Said } from '../replies.ts';

const PROSE = 'Let me look at the screen and think about what to do next.';
const BROKEN_JSON = '{"action": "click", "target": ';

/** The reply is made up, so the real one is still there for an agent that asks again. */
export const malformedModel: ModelInjector = {
  answer({ request, prompt }, how) {
    const tool = prompt?.tools.find(({ builtin }) => !builtin) ?? prompt?.tools[0];
    const broken: Said = tool ? { call: { name: tool.name, arguments: BROKEN_JSON } } : { text: BROKEN_JSON };
    const whole = writeReply(request, how === 'arguments' ? broken : { text: how === 'empty' ? '' : PROSE });
    const [first = ''] = whole.split('\n\n');
    const body = how === 'cut' ? `${first.slice(0, -10)}${request.stream ? '\n\n' : ''}` : whole;
    const headers = { 'content-type': request.stream ? 'text/event-stream' : 'application/json' };
    return { source: 'lab', status: 200, headers, body: Buffer.from(body) };
  },
};
