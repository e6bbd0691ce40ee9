// A list of servers. A terminal opens once its connection is made, which takes longer in some runs than in others.
import Gtk from 'gi://Gtk?version=3.0';
import { button, column, field, icon, label, latencyMs, make, row, runApp, save } from './kit.js';

const ANSWERS = new Map([
  ['restart web', 'web: stopped\nweb: running'],
  ['status', 'web: running'],
]);

/** @param {import('./kit.js').Widget} owner */
function openTerminal(owner) {
  /** @type {string[]} */
  const commands = [];
  const output = label('Connected to staging.example.com');
  const prompt = field('Command', { has_frame: false, style: 'dark' });
  prompt.connect('activate', () => {
    const command = prompt.text;
    commands.push(command);
    save('commands.txt', commands);
    output.label += `\n$ ${command}\n${ANSWERS.get(command) ?? `${command}: command not found`}`;
    prompt.text = '';
  });
  const screen = column({ style: 'dark bar monospace', spacing: 0 }, output, row({ spacing: 0 }, label('$'), prompt));
  const properties = { title: 'staging – Terminal', transient_for: owner, default_width: 560, default_height: 300 };
  make(Gtk.Window, properties, screen).show_all();
}

runApp('servers', { title: 'Servers', default_width: 680, default_height: 420 }, (window) => {
  const connect = () => setTimeout(() => openTerminal(window), latencyMs(1500));
  const name = column(
    { spacing: 2, hexpand: true },
    label('Staging', { style: 'strong' }),
    label('staging.example.com', { style: 'dim-label' }),
  );
  return column(
    { spacing: 0 },
    label('Servers', { style: 'bar heading' }),
    column(
      { style: 'view', vexpand: true },
      row({ style: 'bar' }, icon('network-server'), name, button('Open terminal', connect, { can_focus: false })),
    ),
  );
});
