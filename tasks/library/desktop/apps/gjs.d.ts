// GJS makes its modules at run time. These cover what the apps call, with one type for every kind of widget.
declare module 'gi://Gtk?version=3.0' {
  export class Widget {
    constructor(properties?: Record<string, unknown>);
    label: string;
    text: string;
    title: string;
    visible: boolean;
    sensitive: boolean;
    no_show_all: boolean;
    vadjustment: { value: number };
    connect<A>(signal: string, handler: (widget: Widget, argument: A) => unknown): void;
    add(child: Widget): void;
    foreach(visit: (child: Widget) => void): void;
    add_button(label: string, response: number): void;
    get_accessible(): { set_name(name: string): void };
    get_style_context(): { add_class(name: string): void };
    get_allocated_width(): number;
    get_allocated_height(): number;
    get_screen(): { get_width(): number; get_height(): number };
    grab_focus(): void;
    move(x: number, y: number): void;
    maximize(): void;
    pulse(): void;
    queue_draw(): void;
    show_all(): void;
    destroy(): void;
  }

  type Kind =
    | 'Window'
    | 'MessageDialog'
    | 'Box'
    | 'Label'
    | 'Button'
    | 'Entry'
    | 'Image'
    | 'ProgressBar'
    | 'ScrolledWindow'
    | 'DrawingArea';
  type Enumeration<Name extends string> = Record<Name, number>;

  const Gtk: Record<Kind, typeof Widget> & {
    init(args: null): void;
    main(): void;
    main_quit(): void;
    CssProvider: new () => { load_from_data(css: string): void };
    StyleContext: { add_provider_for_screen(screen: unknown, provider: unknown, priority: number): void };
    STYLE_PROVIDER_PRIORITY_APPLICATION: number;
    Align: Enumeration<'START' | 'CENTER' | 'END'>;
    Orientation: Enumeration<'HORIZONTAL' | 'VERTICAL'>;
    WindowType: Enumeration<'POPUP'>;
  };
  export default Gtk;
}

declare module 'gi://Gdk?version=3.0' {
  export interface Event {
    get_keyval(): [boolean, number];
    get_coords(): [boolean, number, number];
    get_scroll_direction(): [boolean, number];
    get_scroll_deltas(): [boolean, number, number];
  }

  const Gdk: {
    Screen: { get_default(): unknown };
    EventMask: { BUTTON_PRESS_MASK: number };
    ScrollDirection: { UP: number; DOWN: number };
    keyval_name(keyval: number): string;
  };
  export default Gdk;
}

declare module 'gi://GLib' {
  const GLib: {
    getenv(name: string): string | null;
    set_prgname(name: string): void;
    file_set_contents(file: string, contents: string): void;
    file_test(file: string, test: number): boolean;
    FileTest: { EXISTS: number };
    spawn_async(folder: null, command: string[], env: null, flags: number, setUp: null): void;
    SpawnFlags: { SEARCH_PATH: number };
  };
  export default GLib;
}

declare module 'system' {
  const System: { programArgs: string[] };
  export default System;
}

declare module 'cairo' {
  export type Context = Record<
    'setSourceRGB' | 'translate' | 'rotate' | 'rectangle' | 'arc' | 'moveTo' | 'lineTo' | 'setFontSize',
    (...numbers: number[]) => void
  > &
    Record<'save' | 'restore' | 'paint' | 'fill' | '$dispose', () => void> & { showText(text: string): void };
}
