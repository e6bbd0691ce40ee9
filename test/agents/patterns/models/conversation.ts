import { EventEmitter, once } from 'node:events';
import { contentOf, type ChatRequest, type ScriptedReply } from '../../../../tasks/scripted-model.ts';

/** The model's side of a run, so that a script can be written from top to bottom. */
export class Conversation {
  request!: ChatRequest;
  private readonly turns = new EventEmitter();
  private over?: Error;

  /** The words of the newest message. */
  get latest() {
    return contentOf(this.request.messages.at(-1)!);
  }

  /** The scripted model's script. */
  readonly answer = async (request: ChatRequest): Promise<ScriptedReply> => {
    if (this.over) throw this.over;
    this.request = request;
    const replied = once(this.turns, 'reply');
    this.turns.emit('request');
    return (await replied)[0];
  };

  /** Resolves with the agent's next request, so never after its last. */
  async reply(reply: ScriptedReply) {
    const asked = once(this.turns, 'request');
    this.turns.emit('reply', reply);
    await asked;
  }

  /** Starts the script at the first request. Gives a check that throws if the script did, or ran out of replies. */
  follow(script: () => Promise<void>) {
    once(this.turns, 'request')
      .then(script)
      .then(() => Promise.reject(new Error(`The script has no reply to: ${this.latest}`)))
      .catch((error: Error) => this.turns.emit('error', (this.over = error)));
    return () => {
      if (this.over) throw this.over;
    };
  }
}
