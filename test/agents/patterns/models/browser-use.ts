import { contentOf } from '../../../../tasks/scripted-model.ts';
import type { Conversation } from './conversation.ts';
import { findIn, type Model } from './model.ts';

export class BrowserUseModel implements Model {
  private readonly conversation: Conversation;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
  }

  /** Every prompt has the page in it. */
  async look() {
    return this.page;
  }

  click(name: string) {
    return this.step(`Click ${name}`, { click: { index: this.index(name) } });
  }

  type(name: string, text: string) {
    return this.step(`Fill in ${name}`, { input: { index: this.index(name), text } });
  }

  select(name: string, text: string) {
    return this.step(`Choose ${text}`, { select_dropdown: { index: this.index(name), text } });
  }

  enter(keys: string) {
    return this.step('Type it and press Enter', { send_keys: { keys } }, { send_keys: { keys: 'Enter' } });
  }

  scroll() {
    return this.step('Look further down', { scroll: { down: true, pages: 1 } });
  }

  wait() {
    return this.step('Wait for the page', { wait: { seconds: 2 } });
  }

  /** browser-use switches by itself. */
  async followTab() {}

  async finish(success: boolean, text: string) {
    await this.step('Finish', { done: { text, success } });
    const judgement = { reasoning: 'This is a script, not a judge.', verdict: success, failure_reason: '' };
    await this.conversation.reply({ text: JSON.stringify(judgement) });
  }

  step(goal: string, ...actions: object[]) {
    return this.conversation.reply({ text: this.write(goal, ...actions) });
  }

  say(text: string) {
    return this.conversation.reply({ text });
  }

  write(goal: string, ...action: object[]) {
    return JSON.stringify({ evaluation_previous_goal: '', memory: '', next_goal: goal, action });
  }

  /** A field is listed with its id or type, which here is its label. Other elements have their text on the next line. */
  index(name: string) {
    const pattern = new RegExp(
      `\\[(\\d+)\\]<(?:(?:input|select) .*(?:id|type)=${name}|(?:a|button)\\b.*\\n\\s*${name}$)`,
      'im',
    );
    return Number(findIn(this.page, pattern));
  }

  get history() {
    return findIn(this.prompt, /<agent_history>(.*)<\/agent_history>/s);
  }

  /** Its nudges come in messages of their own, after the one with the page. */
  private get prompt() {
    return this.conversation.request.messages.slice(1).map(contentOf).join('\n');
  }

  private get page() {
    return findIn(this.prompt, /<browser_state>(.*)<\/browser_state>/s);
  }
}
