// The bar that a desktop agent keeps above everything while it works. Its arguments are an app to open under it.
import GLib from 'gi://GLib';
import Gtk from 'gi://Gtk?version=3.0';
import System from 'system';
import { label, row, runApp } from './kit.js';

const SIZE = { width: 260, height: 44 };
const MARGIN = { right: 64, bottom: 4 };

runApp(
  'agent-bar',
  { title: 'Agent status', type: Gtk.WindowType.POPUP, default_width: SIZE.width, default_height: SIZE.height },
  (window) => {
    const screen = window.get_screen();
    window.move(screen.get_width() - SIZE.width - MARGIN.right, screen.get_height() - SIZE.height - MARGIN.bottom);
    return row({ style: 'dark bar' }, label('Agent is working · Esc stops it', { hexpand: true, xalign: 0.5 }));
  },
  () => GLib.spawn_async(null, System.programArgs, null, GLib.SpawnFlags.SEARCH_PATH, null),
);
