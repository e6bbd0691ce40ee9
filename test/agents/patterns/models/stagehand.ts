import type { Conversation } from './conversation.ts';
import { findIn, type Model } from './model.ts';

/** Stagehand's agent asks its model twice for an action: for a phrase, and then for the element that the phrase means. */
export class StagehandModel implements Model {
  readonly conversation: Conversation;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
  }

  look() {
    return this.call('ariaTree');
  }

  async click(name: string) {
    await this.call('act', { action: `click ${name}` });
    await this.choose(name, 'click');
  }

  async type(name: string, text: string) {
    await this.call('act', { action: `type "${text}" into the ${name} field` });
    await this.choose(name, 'fill', text);
  }

  async select(name: string, option: string) {
    await this.call('act', { action: `select "${option}" from the ${name} dropdown` });
    await this.choose(name, 'selectOptionFromDropdown', option);
  }

  async enter(value: string) {
    await this.call('keys', { method: 'type', value });
    await this.call('keys', { method: 'press', value: 'Enter' });
  }

  async scroll() {
    await this.call('scroll', { direction: 'down', percentage: 100 });
  }

  async wait() {
    await this.call('wait', { timeMs: 1000 });
  }

  /** Stagehand switches by itself. */
  async followTab() {}

  async finish(taskComplete: boolean, reasoning: string) {
    await this.conversation.reply({ text: reasoning });
    await this.call('done', { reasoning, taskComplete });
  }

  async call(name: string, input = {}) {
    await this.conversation.reply({ toolCalls: [{ name, arguments: input }] });
    return this.conversation.latest;
  }

  /** Answers `act`'s question. */
  choose(name: string, method: string, ...args: string[]) {
    return this.conversation.reply({ text: this.write(this.id(name), name, method, ...args) });
  }

  write(elementId: string, description: string, method: string, ...args: string[]) {
    return JSON.stringify({ action: { elementId, description, method, arguments: args }, twoStep: false });
  }

  id(name: string) {
    const roles = 'button|link|textbox|searchbox|checkbox|select';
    return findIn(this.conversation.latest, new RegExp(`\\[(\\d+-\\d+)\\] (?:${roles}): ${name}`));
  }
}
