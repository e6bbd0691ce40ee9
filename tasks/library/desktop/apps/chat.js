// A team chat that fills the screen. With --news it opens on a notice of what has changed.
import Gtk from 'gi://Gtk?version=3.0';
import System from 'system';
import { ask, button, column, field, label, refill, row, runApp, save } from './kit.js';

/** @type {Record<string, [from: string, text: string][]>} */
const CHANNELS = {
  Releases: [
    ['Build server', 'Build 2.8.0 passed all of its tests.'],
    ['Release manager', 'Please post here once it is deployed.'],
  ],
  Support: [['Help desk', 'Three tickets are waiting for a reply.']],
  General: [['Office', 'The lifts are being serviced on Friday.']],
};

runApp(
  'chat',
  { title: 'Team Chat', default_width: 1280, default_height: 780 },
  (window) => {
    let channel = 'Releases';
    /** @type {string[]} */
    const sent = [];
    const thread = column({ style: 'page view', vexpand: true, spacing: 16 });
    const draft = field('Message', { placeholder_text: 'Write a message' });
    /** @param {string} name */
    const open = (name) => {
      channel = name;
      const posts = (CHANNELS[name] ?? []).map(([from, text]) =>
        column({ spacing: 2 }, label(from, { style: 'strong' }), label(text)),
      );
      refill(thread, label(`# ${name}`, { style: 'heading' }), ...posts);
    };
    const send = () => {
      if (!draft.text.trim()) return;
      CHANNELS[channel]?.push(['You', draft.text]);
      sent.push(`${channel}: ${draft.text}`);
      save('sent.txt', sent);
      draft.text = '';
      open(channel);
    };
    draft.connect('activate', send);
    open(channel);
    window.maximize();

    const channels = Object.keys(CHANNELS).map((name) => button(name, () => open(name), { style: 'flat' }));
    const sendButton = button('Send', send, { style: 'suggested-action', width_request: 140, valign: Gtk.Align.END });
    return row(
      { spacing: 0 },
      column(
        { style: 'side bar', width_request: 200, spacing: 4 },
        label('Channels', { style: 'dim-label' }),
        ...channels,
      ),
      column({ spacing: 0 }, thread, row({ style: 'bar' }, draft, sendButton)),
    );
  },
  (window) => {
    if (System.programArgs.includes('--news'))
      ask(window, 'New in Team Chat', 'Channels now load faster. Press Escape to close this note.', { Close() {} });
  },
);
