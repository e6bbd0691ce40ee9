// The package has no types. These cover what the lab calls.
declare module 'x11' {
  import type { Duplex } from 'node:stream';

  /** An error that the callback does not answer with `true` is also emitted by the client. */
  export type Done<T> = (error: Error | null | undefined, result: T) => boolean | void;

  export interface XEvent {
    name?: string;
    wid: number;
    atom?: number;
    time?: number;
    overrideRedirect?: boolean;
    requestor?: number;
    selection?: number;
    target?: number;
    property?: number;
    x?: number;
    y?: number;
    keycode?: number;
  }

  export interface WindowAttributes {
    mapState: number;
    overrideRedirect: number;
    /** 1 if it is drawn, 2 if it only takes input. */
    klass: number;
  }

  export interface RecordedData {
    category: number;
    clientSwapped: boolean;
    xidBase: number;
    serverTime: number;
    data: Buffer;
  }

  interface Span {
    first: number;
    last: number;
  }

  export interface RecordRange {
    coreRequests?: Span;
    extRequests?: { major: Span; minor: Span };
    deviceEvents?: Span;
  }

  export interface Extensions {
    record: {
      CS: { AllClients: number };
      Category: { FromServer: number; FromClient: number; StartOfData: number };
      CreateContext(context: number, header: number, clients: number[], ranges: RecordRange[]): void;
      EnableContext(context: number, onData: (reply: RecordedData) => void, done: Done<unknown>): void;
    };
    shape: {
      Kind: { Input: number };
      GetRectangles(window: number, kind: number, done: Done<{ rectangles: number[][] }>): void;
    };
    xtest: { FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void };
  }

  export interface Client {
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    stream: Duplex;
    screenNum: string | number;
    on(name: 'event', listener: (event: XEvent) => void): void;
    on(name: 'error', listener: (error: Error) => void): void;
    require<K extends keyof Extensions>(name: K, done: Done<Extensions[K]>): void;
    AllocID(): number;
    InternAtom(onlyIfExists: boolean, name: string, done: Done<number>): void;
    QueryExtension(name: string, done: Done<{ present: number; majorOpcode: number }>): void;
    GetProperty(
      remove: 0,
      window: number,
      name: number,
      type: number,
      offset: 0,
      words: number,
      done: Done<{ data: Buffer }>,
    ): void;
    QueryKeymap(done: Done<Buffer>): void;
    GetInputFocus(done: Done<{ focus: number }>): void;
    GetGeometry(window: number, done: Done<{ width: number; height: number }>): void;
    GetWindowAttributes(window: number, done: Done<WindowAttributes>): void;
    QueryTree(window: number, done: Done<{ children: number[] }>): void;
    GetImage(
      format: 2,
      window: number,
      x: 0,
      y: 0,
      width: number,
      height: number,
      planes: number,
      done: Done<{ data: Buffer }>,
    ): void;
    TranslateCoordinates(from: number, to: number, x: 0, y: 0, done: Done<{ destX: number; destY: number }>): void;
    QueryPointer(window: number, done: Done<{ rootX: number; rootY: number; keyMask: number }>): void;
    GetKeyboardMapping(first: number, count: number, done: Done<number[][]>): void;
    ChangeKeyboardMapping(first: number, perKeycode: number, keysyms: number[]): void;
    ChangeKeyboardControl(values: { autoRepeatMode: number }): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    GrabKey(window: number, ownerEvents: 0, mask: number, keycode: number, p: 1, k: 1, done: Done<void>): void;
    UngrabKey(window: number, keycode: number, mask: number): void;
    SendEvent(window: number, propagate: number, mask: number, event: Buffer | Omit<XEvent, 'wid'>): void;
    CreateWindow(id: number, parent: number, ...shape: [...number[], object]): void;
    ChangeProperty(mode: number, window: number, name: number, type: number, format: 8 | 32, data: Buffer): void;
    SetSelectionOwner(owner: number, selection: number, time: 0): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number, time: 0): void;
    MapWindow(window: number): void;
    GrabServer(): void;
    CreateGC(id: number, window: number, values: { foreground: number; background: number }): void;
    PolyRectangle(window: number, gc: number, rectangles: number[]): void;
    ImageText8(window: number, gc: number, x: number, y: number, text: string): void;
    SendClientMessage(to: number, window: number, type: number, format: 32, data: number[], mask?: number): void;
  }

  export interface Display {
    client: Client;
    min_keycode: number;
    max_keycode: number;
    resource_mask: number;
    screen: { root: number; pixel_width: number; pixel_height: number }[];
  }

  interface ClientOptions {
    display: string;
    stream?: Duplex;
    auth?: { name: string; data: string };
    shm: false;
    disableBigRequests: true;
  }

  const x11: {
    createClient(options: ClientOptions, done: Done<Display>): Client;
    eventMask: Record<
      | 'PropertyChange'
      | 'SubstructureNotify'
      | 'StructureNotify'
      | 'Exposure'
      | 'ButtonPress'
      | 'ButtonRelease'
      | 'KeyPress',
      number
    >;
    keySyms: Record<string, { code: number; description: string | null }>;
  };
  export default x11;
}
