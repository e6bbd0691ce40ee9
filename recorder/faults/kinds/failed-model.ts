import { STATUS_CODES } from 'node:http';
import type { Answer } from '../../taps/model/answer.ts';
import type { ModelInjector } from '../injector.ts';

/** It reads as a provider's own error, with nothing to tell a client whether to try again but its status. */
export const failedModel: ModelInjector = {
  answer(_call, value): Answer {
    if (value === 'drop') {
      const error = 'The connection was dropped';
      return { source: 'lab', status: 0, headers: {}, body: Buffer.alloc(0), cutOffBy: 'upstream', error };
    }
    const status = Number(value);
    const type = status === 429 ? 'rate_limit_error' : status < 500 ? 'invalid_request_error' : 'api_error';
    const body = { type: 'error', error: { type, code: status, message: STATUS_CODES[status] ?? 'Overloaded' } };
    return {
      source: 'lab',
      status,
      headers: { 'content-type': 'application/json' },
      body: Buffer.from(JSON.stringify(body)),
    };
  },
};
