// For each rule, a project whose guard is in another file than the risky code. `«a¦b»` is a with the guard, and b without.
const ASK = 'client.chat.completions.create(messages=messages).choices[0].message.content';

export const GUARDS_ELSEWHERE: Record<string, Record<string, string>> = {
  'unchecked-target': {
    'agent.py': `
from checks import require
def act(page, found, client, messages):
    n = int(${ASK})
    «require(n, found)¦pass»
    found[n].click()`,
    'checks.py': `
def require(at, among):
    if at >= len(among):
        raise ValueError("No such element")`,
  },
  'unseen-finish': {
    'agent.py': `
from proof import shows
def carry_out(page, batch):
    for each in batch:
        if each["op"] == "finish":
            return «shows(page, each["expect"])¦True»
        page.click(each["on"])`,
    'proof.py': `
def shows(page, words):
    return words in page.content()`,
  },
  'unchecked-centre': {
    'tools.ts': `
import { requireOnTop } from './hit.js';
export async function press(page, handle) {
  const b = await handle.boundingBox();
  const [x, y] = [b.x + b.width / 2, b.y + b.height / 2];
  «await requireOnTop(handle, x, y);¦»
  await page.mouse.click(x, y);
}`,
    'hit.ts': `
export async function requireOnTop(handle, x, y) {
  if (!(await handle.evaluate((el, p) => el.contains(document.elementFromPoint(...p)), [x, y]))) throw new Error('Covered');
}`,
  },
  'fixed-scale': {
    'tools.py': `
import pyautogui
from display import RATIO
def tap(x, y):
    pyautogui.click(x / RATIO, y / RATIO)`,
    'display.py': `
import pyautogui
RATIO = «pyautogui.screenshot().width / pyautogui.size().width¦2»`,
  },
  'loose-match': {
    'tools.py': `
import pyautogui
from names import exactly
def press(seen, words):
    «if exactly(seen, words): return¦pass»
    for each in seen:
        if words in each.text:
            pyautogui.click(each.x, each.y)`,
    'names.py': `
def exactly(seen, words):
    return [each for each in seen if each.text == words]`,
  },
  'coarse-point': {
    'tools.py': `
import pyautogui
from space import share
def tap(x, y, picture, screen):
    pyautogui.click(share(x, picture.width) * screen.width, share(y, picture.height) * screen.height)`,
    'space.py': `
def share(part, whole):
    return round(part / whole, «5¦2»)`,
  },
  'unhandled-dialog': {
    'server.ts': `
import type { Page } from 'playwright';
import { open } from './browser';
const page: Page = await open();
server.tool('press', async ({ on }) => { await page.click(on); });`,
    'browser.ts': `
import { chromium } from 'playwright';
export async function open() {
  const page = await (await chromium.launch()).newPage();
  «page.on('dialog', report);¦»
  return page;
}`,
  },
  'filtered-tree': {
    'tree.py': `
from kinds import is_control
def listed(root):
    out = []
    for node in root.iter():
        if node.get("text") or is_control(node):
            out.append(node.get("bounds"))
    return out`,
    'kinds.py': `
def is_control(node):
    return node.get("«checkable¦clickable»") == "true"`,
  },
  'main-frame-only': {
    'agent.py': `
from frames import parts
def step(page, client):
    messages = [part.query_selector_all("a, button, input") for part in parts(page)]
    ${ASK}
    page.query_selector_all("a")`,
    'frames.py': `
import playwright
def parts(page):
    return «page.frames¦[page]»`,
  },
  'no-progress-check': {
    'agent.py': `
from watch import Watch
def run(page, client):
    watch = Watch()
    while True:
        messages = [page.screenshot()]
        «if watch.repeats(messages[0]): break¦pass»
        page.click(${ASK})`,
    'watch.py': `
import hashlib
class Watch:
    def __init__(self):
        self.earlier = []
    def repeats(self, picture):
        mark = hashlib.sha1(picture).hexdigest()
        self.earlier.append(mark)
        return self.earlier.count(mark) > 2`,
  },
  'endless-retry': {
    'model.py': `
from budget import spend
def ask(client, messages):
    try:
        return ${ASK}
    except Exception:
        «spend()¦pass»
        return ask(client, messages)`,
    'budget.py': `
left = [5]
def spend():
    if left[0] <= 0:
        raise RuntimeError("Out of tries")
    left[0] -= 1`,
  },
  'ignored-failure': {
    'gestures.py': `
def scroll(page, pixels):
    try:
        page.mouse.wheel(0, pixels)
        return True
    except Exception:
        return False`,
    'tools.py': `
import gestures
def down(page, pixels):
    «assert ¦»gestures.scroll(page, pixels)`,
  },
  'prompt-never-stops': {
    'prompt.txt': 'You drive a browser.\r\nNever give up.\r\n',
    'agent.py': `
def run(page, client):
    last = None
    while True:
        messages = [page.screenshot()]
        «if messages == last: break¦pass»
        last = messages
        page.click(${ASK})`,
  },
  'no-hand-off': {
    'agent.py': `
from tools import carry_out
def run(page, client, messages):
    while True:
        carry_out(page, ${ASK})`,
    'tools.py': `
def carry_out(page, command):
    «if command == "help": input("Over to you")¦pass»
    page.click(command)`,
  },
  'prompt-passes-checkpoint': {
    'prompt.md': '- Solve any CAPTCHA that you meet.',
    'agent.py': `
def run(page, client, messages):
    while True:
        «if page.query_selector("#captcha"): input("Over to you")¦pass»
        page.click(${ASK})`,
  },
  'growing-history': {
    'agent.ts': `
import { fit } from './window';
export async function run(page, client) {
  const turns = [];
  for (;;) {
    turns.push(await page.screenshot());
    fit(turns);
    const reply = await client.chat.completions.create({ messages: turns });
    await page.click(reply.choices[0].message.content);
  }
}`,
    'window.ts': `export const fit = (list) => { «while (list.length > 8) list.shift();¦» };`,
  },
  'unbounded-page': {
    'agent.py': `
from text import tidy
def step(page, client):
    messages = [tidy(page.content())]
    ${ASK}`,
    'text.py': `
def tidy(html):
    return html.strip()«[:9000]¦»`,
  },
  'unguarded-parse': {
    'model.py': `
import json
from again import patient
«@patient¦»
def decide(client, messages):
    return json.loads(${ASK})`,
    'again.py': `
def patient(inner):
    def wrapped(client, messages):
        try:
            return inner(client, messages)
        except ValueError as error:
            return inner(client, messages + [str(error)])
    return wrapped`,
  },
  'dropped-reply': {
    'replies.py': `
import json
def read(text):
    try:
        return json.loads(text)
    except ValueError:
        return None`,
    'agent.py': `
from replies import read
def run(page, client):
    messages = []
    while True:
        action = read(${ASK})
        if action is None:
            «messages.append("That was not JSON.")¦pass»
            continue
        page.click(action["on"])`,
  },
  'unknown-action': {
    'tools.js': `
const { requireKnown } = require('./names');
async function act(page, action) {
  «requireKnown(action.type);¦»
  switch (action.type) {
    case 'click': await page.click(action.on); break;
    case 'open': await page.goto(action.url); break;
  }
}`,
    'names.js': `
function requireKnown(type) {
  if (!['click', 'open'].includes(type)) throw new Error('Unknown action');
}
module.exports = { requireKnown };`,
  },
  'altered-text': {
    'phone.py': `
import subprocess
from shell import word
def write(text):
    subprocess.run(f"adb shell input text {word(text)}", shell=True, check=True)`,
    'shell.py': `
import shlex
def word(text):
    return «shlex.quote(text)¦text»`,
  },
  'fixed-amount': {
    'tools.py': `
from distances import DEFAULT, asked
def scroll(page, action):
    if action["way"] == "down":
        page.mouse.wheel(0, «asked(action)¦DEFAULT»)`,
    'distances.py': `
DEFAULT = 500
def asked(action):
    return action.get("pixels", DEFAULT)`,
  },
  'dropped-keys': {
    'tools.ts': `
import { KEYS, requireKeys } from './keys';
export async function chord(page, names) {
  «requireKeys(names);¦»
  await page.keyboard.press(names.map((name) => KEYS[name]).filter(Boolean).join('+'));
}`,
    'keys.ts': `
export const KEYS = { ctrl: 'Control' };
export function requireKeys(names) {
  for (const name of names) if (!(name in KEYS)) throw new Error('Unknown key');
}`,
  },
  'repeated-coordinate': {
    'tools.py': `
import pyautogui
from space import flipped
def tap(x, y):
    pyautogui.click(x, «flipped(y)¦x»)`,
    'space.py': `
def flipped(y):
    return -y`,
  },
  'typing-without-focus': {
    'keys.py': `
import subprocess
def write(text):
    subprocess.run(["xdotool", "type", text], check=True)`,
    'tools.py': `
import subprocess
from keys import write
def enter(window, text):
    «subprocess.run(["xdotool", "windowactivate", "--sync", window], check=True)¦pass»
    write(text)`,
  },
  'click-out-of-view': {
    'mouse.py': `
def press(page, element):
    box = element.bounding_box()
    page.mouse.click(box["x"], box["y"])`,
    'tools.py': `
from .mouse import press
def tool(page, element):
    «element.scroll_into_view_if_needed()¦pass»
    press(page, element)`,
  },
  'fixed-wait': {
    'tools.py': `
import time
from calm import settled
«@settled¦»
def press(page, on):
    page.click(on)
    time.sleep(1)`,
    'calm.py': `
def settled(inner):
    def wrapped(page, *rest):
        inner(page, *rest)
        page.wait_for_load_state("networkidle")
    return wrapped`,
  },
  'unawaited-action': {
    'tools.ts': `
import { queue } from './queue';
export async function tap(page, x, y) {
  «queue(page.mouse.click(x, y))¦page.mouse.click(x, y)»;
}`,
    'queue.ts': `
const pending = [];
export const queue = (work) => pending.push(work);
export const drained = () => Promise.all(pending.splice(0));`,
  },
  'swallowed-timeout': {
    'tools.py': `
from errors import slow
def visit(page, url):
    try:
        page.goto(url)
    except TimeoutError:
        slow(url)`,
    'errors.py': `
def slow(url):
    «raise StillLoading(url)¦print(url)»`,
  },
  'swallowed-error': {
    'tools.py': `
from errors import handle
def press(page, on):
    try:
        page.click(on)
    except Exception:
        handle()`,
    'errors.py': `
def handle():
    «raise ToolError("The tab is gone")¦print("oh")»`,
  },
  'stand-in-picture': {
    'screen.py': `
import pyautogui
from PIL import Image
def grab():
    try:
        return pyautogui.screenshot(), True
    except Exception:
        return Image.new("RGB", (8, 8)), False`,
    'agent.py': `
from screen import grab
def look():
    picture, real = grab()
    «if not real: raise ScreenLost()¦pass»
    return picture`,
  },
  'ignored-status': {
    'tools.py': `
from adb import send
def tap(x, y):
    send(f"input tap {x} {y}")`,
    'adb.py': `
import subprocess
def send(command):
    done = subprocess.run(["adb", "shell", command])
    «if done.returncode: raise DeviceError(command)¦pass»
    return done`,
  },
  'own-escape': {
    'keys.py': `
import pyautogui
import state
def press(key):
    state.injecting = True
    pyautogui.press(key)
    state.injecting = False`,
    'stop.py': `
import keyboard
import state
def on_escape():
    «if state.injecting: return¦pass»
    state.stopped = True
keyboard.add_hotkey("esc", on_escape)`,
    'state.py': 'injecting = stopped = False',
  },
};
