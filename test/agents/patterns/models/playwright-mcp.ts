import type { Conversation } from './conversation.ts';
import { findIn, type Model } from './model.ts';

export class PlaywrightMcpModel implements Model {
  private page = '';
  private readonly conversation: Conversation;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
  }

  async look(options = {}) {
    return (this.page = await this.call('browser_snapshot', options));
  }

  async click(name: string) {
    await this.call('browser_click', this.element(name));
  }

  async type(name: string, text: string) {
    await this.call('browser_type', { ...this.element(name), text });
  }

  async select(name: string, option: string) {
    await this.call('browser_select_option', { ...this.element(name), values: [option] });
  }

  enter(text: string) {
    const toolCalls = [...text, 'Enter'].map((key) => ({ name: 'browser_press_key', arguments: { key } }));
    return this.conversation.reply({ toolCalls });
  }

  async scroll() {
    await this.call('browser_press_key', { key: 'End' });
  }

  async wait() {
    await this.call('browser_wait_for', { time: 1 });
  }

  async followTab() {
    await this.call('browser_tabs', { action: 'select', index: 1 });
  }

  finish(_success: boolean, text: string) {
    return this.conversation.reply({ text });
  }

  async call(name: string, input: Record<string, unknown>, text?: string) {
    await this.conversation.reply({ text, toolCalls: [{ name, arguments: input }] });
    return this.conversation.latest;
  }

  element(name: string) {
    return { element: name, target: findIn(this.page, new RegExp(`- (?!heading)\\w+ "${name}.*?\\[ref=(\\w+)\\]`)) };
  }
}
