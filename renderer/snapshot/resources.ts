import { ofType, type EventOf, type RunEvent } from '../../core/events.ts';
import type { DataSource } from '../data/source.ts';
import { swapInCss } from './css-addresses.ts';

type Resource = EventOf<'resource'>;

/** What a recorded page may use in place of the network. */
export interface StandIns {
  /** An address inside this window for a recorded file. */
  address(url: string): string | undefined;
  /** A recorded style sheet, with its own addresses swapped. */
  sheet(url: string): string | undefined;
}

/** The images, fonts and style sheets of one snapshot, as object URLs. */
export class Resources implements StandIns {
  private readonly source: DataSource;
  private readonly location: string;
  private readonly recorded = new Map<string, Resource>();
  private readonly started = new Set<string>();
  private readonly loaded = new Map<string, { address: string; sheet?: string }>();

  constructor(source: DataSource, events: readonly RunEvent[], snapshot: EventOf<'snapshot'>) {
    this.source = source;
    this.location = snapshot.location;
    // The version that the page had at the time, else the first to arrive after it.
    for (const resource of ofType(events, 'resource')) {
      const { file } = split(resource.url, this.location);
      if (resource.id < snapshot.id || !this.recorded.has(file)) this.recorded.set(file, resource);
    }
  }

  /** Style sheets are loaded one after another, so one that is met again has either been loaded or imports itself. */
  async load(urls: Iterable<string>, base = this.location): Promise<void> {
    const files = [...new Set([...urls].map((url) => split(url, base).file))];
    const isSheet = (file: string): boolean => /^text\/css/i.test(this.recorded.get(file)?.mime ?? '');
    await Promise.all(files.filter((file) => !isSheet(file)).map((file) => this.loadFile(file, false)));
    for (const file of files.filter(isSheet)) await this.loadFile(file, true);
  }

  address(url: string, base = this.location): string | undefined {
    if (/^\s*(data:|#)/i.test(url)) return url;
    const { file, fragment } = split(url, base);
    const found = this.loaded.get(file);
    if (found) return found.address + fragment;
    // rrweb makes a reference to a part of the page itself absolute.
    return fragment && file === split(this.location, base).file ? fragment : undefined;
  }

  sheet(url: string): string | undefined {
    return this.loaded.get(split(url, this.location).file)?.sheet;
  }

  dispose(): void {
    for (const { address } of this.loaded.values()) URL.revokeObjectURL(address);
  }

  private async loadFile(file: string, isSheet: boolean): Promise<void> {
    const resource = this.recorded.get(file);
    if (!resource || this.started.has(file)) return;
    this.started.add(file);
    // A blob that is lost is shown like a file that was never captured.
    const content = await this.source.blob(resource.blob).catch(() => undefined);
    if (!content) return;
    const sheet = isSheet ? await this.resolveSheet(await content.text(), file) : undefined;
    const type = isSheet ? 'text/css;charset=utf-8' : /^(image|font)\//i.test(resource.mime) ? resource.mime : '';
    const blob = new Blob([sheet ?? content], { type: type || 'application/octet-stream' });
    this.loaded.set(file, { address: URL.createObjectURL(blob), sheet });
  }

  private async resolveSheet(css: string, base: string): Promise<string> {
    const wanted = new Set<string>();
    swapInCss(css, (url) => void wanted.add(url));
    await this.load(wanted, base);
    return swapInCss(css, (url) => this.address(url, base));
  }
}

function split(url: string, base: string): { file: string; fragment: string } {
  try {
    const { href, hash } = new URL(url, base);
    return { file: href.replace(/#.*/s, ''), fragment: hash };
  } catch {
    return { file: url, fragment: '' };
  }
}
