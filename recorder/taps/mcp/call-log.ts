import type { Fields } from '../../../core/json.ts';
import type { Content, LabClient, OpenCall } from '../../client.ts';
import { Secrets } from '../../secrets.ts';
import { fields, jsonText, string } from '../model/dialects/json.ts';
import { readAnswer } from './content.ts';

export function isToolCall({ method }: Fields): boolean {
  return method === 'tools/call';
}

/** Follows both sides of an MCP session, and records each tool call with its result. */
export class CallLog {
  /** How the two sides introduced themselves. */
  readonly versions: Record<string, string> = {};
  /** Those of this process, such as the keys that a client's config gives its server. The run knows only its own. */
  private readonly secrets = new Secrets(process.env);
  /** The client's open requests by id, each with the tool call that its answer will end. */
  private readonly requests = new Map<unknown, OpenCall | undefined>();
  /** Calls that the server took on as tasks, whose results the client has yet to ask for. */
  private readonly tasks = new Map<unknown, OpenCall>();

  get idle(): boolean {
    return this.requests.size === 0;
  }

  /** Without a client the call is not recorded. */
  fromClient(message: Fields, client: LabClient | undefined): void {
    const { id, method } = message;
    const params = fields(message.params);
    if (method === 'notifications/cancelled') {
      this.fail(this.requests, params.requestId, `The client cancelled this call. ${string(params.reason) ?? ''}`);
    }
    // The rest are notifications, and answers to the server's requests, whose ids are apart from the client's.
    if (method === undefined || id === undefined) return;
    let call: OpenCall | undefined;
    if (isToolCall(message)) {
      call = client?.call(string(params.name) ?? '', this.secrets.hide(jsonText(params.arguments)));
    } else if (method === 'tasks/result') {
      call = this.tasks.get(params.taskId);
      this.tasks.delete(params.taskId);
    } else if (method === 'tasks/cancel') this.fail(this.tasks, params.taskId, 'The client cancelled this call.');
    else if (method === 'initialize') this.introduce('mcp-client', params.clientInfo);
    this.requests.set(id, call);
  }

  fromServer(message: Fields): void {
    if (message.method !== undefined) return;
    const call = this.requests.get(message.id);
    this.requests.delete(message.id);
    const { serverInfo, task, content } = fields(message.result);
    if (serverInfo !== undefined) this.introduce('mcp-server', serverInfo);
    if (!call) return;
    const { taskId } = fields(task);
    if (taskId !== undefined && content === undefined) this.tasks.set(taskId, call);
    else {
      const answer = readAnswer(message);
      this.finish(call, answer.content, answer.isError);
    }
  }

  /** Gives every call that is still open an error for its result. */
  failAll(reason: string): void {
    for (const open of [this.requests, this.tasks]) for (const id of open.keys()) this.fail(open, id, reason);
  }

  private fail(open: Map<unknown, OpenCall | undefined>, id: unknown, reason: string): void {
    const call = open.get(id);
    open.delete(id);
    if (call) this.finish(call, [{ type: 'text', text: reason.trim() }], true);
  }

  private finish(call: OpenCall, content: Content[], isError: boolean): void {
    const hidden = content.map((part) =>
      part.type === 'text' ? { ...part, text: this.secrets.hide(part.text) } : part,
    );
    void call.result(hidden, { isError });
  }

  private introduce(side: string, info: unknown): void {
    const { name, version } = fields(info);
    this.versions[side] = this.secrets.hide([string(name), string(version)].join(' ').trim());
  }
}
