import { createHash } from 'node:crypto';
import path from 'node:path';
import { expect, test } from 'vitest';
import { onPath } from '../../../recorder/programs.ts';
import { Workspace } from '../../support/workspace.ts';
import { leaksIn, magentaIn, unpacked } from './leaks.ts';

const SECRETS = { password: 'Tq9@w-Zk41x!', code: 'VOUCH8821kq' };
const DIGEST = createHash('sha256')
  .update(SECRETS.code + SECRETS.password)
  .digest('hex');
const SHELL = `import { execFileSync } from 'node:child_process'; const run = (...words) => execFileSync(words[0], words.slice(1));
  const { CODE, WORD } = process.env;`;

// Each app shows the code in magenta, hides the password, and knows only a digest of the two.
const PAGE = `<meta name="viewport" content="width=device-width"><style>input { display: block; width: 90%; height: 100px; color: #f0f; font: bold 30px sans-serif }</style>
  <input id="code" aria-label="Code"><input id="pass" type="password" aria-label="Key"><p id="said"></p>
  <script>pass.onkeydown = async ({ key }) => {
    if (key !== 'Enter') return;
    const bytes = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(code.value + pass.value));
    said.textContent = [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, '0')).join('') === '${DIGEST}' ? 'Welcome' : 'No';
  }</script>`;
const GTK_APP = `imports.gi.versions.Gtk = imports.gi.versions.Gdk = '3.0'; const { Gtk, Gdk, GLib } = imports.gi; Gtk.init(null);
  const style = new Gtk.CssProvider(); style.load_from_data('entry { color: #f0f; font: bold 30px sans-serif }');
  Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, 600);
  const [code, pass, said] = [new Gtk.Entry(), new Gtk.Entry({ visibility: false }), new Gtk.Label()];
  pass.connect('activate', () => { said.label = GLib.compute_checksum_for_string(GLib.ChecksumType.SHA256, code.text + pass.text, -1) === '${DIGEST}' ? 'Welcome' : 'No'; });
  const [window, box] = [new Gtk.Window({ title: 'Sign in', default_width: 500 }), new Gtk.Box({ orientation: 1, spacing: 20 })];
  for (const each of [code, pass, said]) box.add(each);
  window.add(box); window.show_all(); Gtk.main();`;

const SURFACES = [
  {
    surface: 'desktop',
    programs: ['Xvfb', 'openbox', 'gjs', 'xdotool'],
    start: { command: ['gjs', './app.js'] },
    agent: `run('xdotool', 'type', '--delay', '60', CODE); run('xdotool', 'key', 'Tab'); run('xdotool', 'type', WORD); run('xdotool', 'key', 'Return');`,
  },
  {
    surface: 'mobile',
    programs: ['adb'],
    start: { serve: './site' },
    agent: `run('adb', 'shell', 'input tap 300 250'); for (const key of CODE) run('adb', 'shell', 'input text ' + key);
      run('adb', 'exec-out', 'screencap', '-p'); run('adb', 'exec-out', 'uiautomator', 'dump', '/dev/tty');
      run('adb', 'shell', "input keyevent TAB; input text '" + WORD + "'; input keyevent ENTER");`,
  },
];

for (const { surface, programs, start, agent } of SURFACES) {
  test.skipIf(!programs.every((program) => onPath(program)))(
    `on ${surface}, a password and a typed secret leave no trace, and are typed again in a replay`,
    async () => {
      const [space, other] = [Workspace.forTest(), Workspace.forTest()];
      space.write('app.js', GTK_APP);
      const task = space.task(PAGE, { surface, start, secrets: ['CODE'], oracle: [{ text: 'Welcome' }] });
      const env = { CODE: SECRETS.code, WORD: SECRETS.password };
      const run = await space.json(['record', task, '--', ...space.script(SHELL + agent)], { env });
      expect(run.outcome).toBe('passed');
      const lab = await unpacked(space.lab.folder);
      expect(leaksIn(lab, SECRETS)).toEqual(['password', 'code']);
      expect(lab.media.every((each) => magentaIn(each, space.folder) > 100)).toBe(true);

      const bundle = path.join(other.folder, 'bug.zip');
      await space.json(['export', run.id, '-o', bundle], { env: { CODE: SECRETS.code } });
      const contents = await unpacked(bundle);
      expect(leaksIn(contents, SECRETS)).toEqual([]);
      expect(
        contents.texts.join().match(/.{0,80}(VOU|Tq9@|input text \w\b|"keysym":(84|113|86)\b).{0,20}/g),
      ).toBeNull();
      expect(contents.media.map((each) => magentaIn(each, space.folder))).toEqual(lab.media.map(() => 0));

      space.remove();
      await other.json(['import', bundle]);
      const given = { FAILLAB_SECRET_CODE: SECRETS.code, FAILLAB_SECRET_PASSWORD: SECRETS.password };
      const campaign = await other.json(['replay', run.id, '--trust', '--mode', 'actions', '-n', '1'], { env: given });
      expect(campaign, JSON.stringify(campaign.runs[0])).toMatchObject({ passed: 1, reproduced: 1 });
    },
  );
}
