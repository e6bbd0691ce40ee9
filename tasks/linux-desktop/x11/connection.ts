import net from 'node:net';
import x11, { type Client, type Display, type Done, type Extensions } from 'x11';
import type { Size } from '../../../core/ui.ts';

export const COOKIE_KIND = 'MIT-MAGIC-COOKIE-1';
export const MAX_PROPERTY_BYTES = 128 << 10;

export interface XAddress {
  /** As in DISPLAY. */
  display: string;
  /** A private display's. Without one, the user's own Xauthority file is read. */
  cookie?: string;
}

/** A connection to an X server, whose requests are promises that fail when the server goes. */
export class XConnection {
  readonly client: Client;
  readonly display: Display;
  readonly root: number;
  readonly size: Size;
  readonly closed: Promise<void>;
  private readonly unanswered = new Set<(error: Error) => void>();

  static open({ display, cookie }: XAddress): Promise<XConnection> {
    // Left to itself the package tries a TCP port when the socket is gone.
    const local = cookie !== undefined && {
      stream: net.connect(`/tmp/.X11-unix/X${display.slice(1)}`),
      auth: { name: COOKIE_KIND, data: cookie },
    };
    return new Promise((resolve, reject) => {
      const options = { display, shm: false, disableBigRequests: true, ...local } as const;
      const client = x11.createClient(options, (error, opened) =>
        error ? reject(error) : resolve(new XConnection(opened)),
      );
      // Later errors are of requests about windows that have just closed.
      client.on('error', reject);
    });
  }

  private constructor(display: Display) {
    this.display = display;
    this.client = display.client;
    // The package shares one table of atoms among all its clients, though each server numbers its own.
    this.client.atoms = {};
    this.client.atom_names = {};
    const screen = display.screen[Number(this.client.screenNum)];
    this.root = screen?.root ?? 0;
    this.size = { width: screen?.pixel_width ?? 0, height: screen?.pixel_height ?? 0 };
    this.closed = new Promise((resolve) => this.client.stream.once('close', resolve));
    void this.closed.then(() => this.unanswered.forEach((reject) => reject(new Error('the display is gone'))));
  }

  ask<T>(request: (done: Done<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.client.stream.destroyed) throw new Error('the display is gone');
      this.unanswered.add(reject);
      request((error, result) => {
        this.unanswered.delete(reject);
        if (error) reject(error);
        else resolve(result);
        return true;
      });
    });
  }

  /** Resolves once the server has done all that was asked, and its events so far have come. */
  async sync(): Promise<void> {
    await this.ask((done) => this.client.GetInputFocus(done));
  }

  extension<K extends keyof Extensions>(name: K): Promise<Extensions[K]> {
    return this.ask((done) => this.client.require(name, done));
  }

  atom(name: string): Promise<number> {
    return this.ask((done) => this.client.InternAtom(false, name, done));
  }

  /** Empty where the window has no such property of this type. 0 stands for any. */
  async property(window: number, name: string, type = 0): Promise<Buffer> {
    const atom = await this.atom(name);
    const { data } = await this.ask<{ data: Buffer }>((done) =>
      this.client.GetProperty(0, window, atom, type, 0, MAX_PROPERTY_BYTES / 4, done),
    );
    return data;
  }

  async numbers(window: number, name: string): Promise<number[]> {
    return wordsOf(await this.property(window, name));
  }

  pointer(): Promise<{ rootX: number; rootY: number; keyMask: number }> {
    return this.ask((done) => this.client.QueryPointer(this.root, done));
  }

  /** The same for every window of one client. */
  ownerOf(resource: number): number {
    return resource & ~this.display.resource_mask;
  }

  close(): void {
    this.client.stream.destroy();
  }
}

export function wordsOf(data: Buffer): number[] {
  return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
}
