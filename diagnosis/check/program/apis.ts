// The calls that touch a model or a screen, known by the libraries' own names and by the commands that are sent.
import type { Node } from '../syntax/node.ts';
import { pathOf, wordsOf } from './paths.ts';

export type Effect =
  | 'model'
  | 'picture' // a screenshot
  | 'page' // the whole text, DOM or UI tree
  | 'query' // some elements, or a fact about the screen
  | 'box' // an element's place
  | 'click' // at a point
  | 'move'
  | 'drag'
  | 'scroll'
  | 'type' // into whatever has the focus
  | 'key'
  | 'press' // a click on an element, which the library aims
  | 'fill' // typing into an element
  | 'navigate'
  | 'sleep'
  | 'settle' // a wait for a condition
  | 'hit-test'
  | 'focus' // giving it, or asking who has it
  | 'reveal' // bringing into view, or asking whether it is
  | 'dialog'
  | 'parse'
  | 'digest' // a hash, or a comparison of pictures
  | 'person';

export const LOOKS: Effect[] = ['picture', 'page', 'query', 'box'];
export const ACTS: Effect[] = ['click', 'drag', 'scroll', 'type', 'key', 'press', 'fill', 'navigate'];

type Table = [RegExp, Effect][];

/** Paths that can only be one thing. */
const CERTAIN: Table = [
  [
    /\.(completions|responses|messages)\.(create|parse|stream)$|Completion\.a?create$|\.generate_?content(_?(stream|async))?$/i,
    'model',
  ],
  [
    /^(litellm\.a?completion|ollama\b.*\.(chat|generate)|dashscope\..*\.call|ai\.(generate|stream)(Text|Object))$|\.(converse|invoke_model)$/,
    'model',
  ],
  [
    /^(@?langchain.*\.a?(invoke|stream)|(@google|google)\b.*\.send_?message|transformers\..*\.generate|mistralai.*\.complete)$/i,
    'model',
  ],
  [
    /^pyautogui\.screenshot$|ImageGrab\.grab$|^mss\b.*\.(grab|shot)$|\.screen\.(grab|capture)$|desktopCapturer\.getSources$|^screenshot-desktop$/,
    'picture',
  ],
  [/Page\.captureScreenshot$|\.(get_screenshot_as_\w+|save_screenshot)$/, 'picture'],
  [
    /\.(getFullAXTree|captureSnapshot|getOuterHTML|dump_hierarchy|getPageSource|aria_?snapshot)$|\.accessibility\.snapshot$/i,
    'page',
  ],
  [/\.(bounding_?box|getBoxModel|getContentQuads|getBoundingClientRect)$/i, 'box'],
  [
    /^pyautogui\.(\w*[cC]lick|mouseDown)$|\.(mouse|touchscreen)\.(\w*click|tap|down|pressButton)$|^robotjs\.mouseClick$|^pynput\.mouse.*\.click$/i,
    'click',
  ],
  [/^pyautogui\.move\w*$|\.mouse\.(move|setPosition)$|^robotjs\.moveMouse\w*$|\.move_by_offset$/, 'move'],
  [/^pyautogui\.drag\w*$|\.mouse\.drag$|^robotjs\.dragMouse$/, 'drag'],
  [/^pyautogui\.[hv]?scroll$|\.mouse\.(wheel|scroll\w*)$|^robotjs\.scrollMouse$|\.synthesizeScrollGesture$/, 'scroll'],
  [
    /^(pyautogui|keyboard)\.(type)?write$|\.keyboard\.(type|insert_?text|sendCharacter)$|^robotjs\.typeString\w*$|Input\.insertText$|^pynput\.keyboard.*\.type$/i,
    'type',
  ],
  [
    /^pyautogui\.(press|hotkey|keyDown)$|\.keyboard\.(press|down|pressKey)$|^robotjs\.keyTap$|\.(press_keycode|keyevent)$/,
    'key',
  ],
  [/Page\.(navigate|navigateToHistoryEntry|reload)$|\.(app_start|start_activity|activate_app)$/, 'navigate'],
  [
    /\.wait_?for_?(load_?state|selector|function|url|navigation|network_?idle|response|event)$|WebDriverWait\(\)\.until(_not)?$|\.wait_(activity|gone|idle)$/i,
    'settle',
  ],
  [
    /^((time|asyncio|anyio|trio|pyautogui)\.sleep|(timers\/promises\.)?setTimeout)$|nut-js\.sleep$|\.wait_?for_?timeout$/i,
    'sleep',
  ],
  [
    /\.(elements?FromPoint|getNodeForLocation|ControlFromPoint|WindowFromPoint|from_point|getAccessibleAtPoint)$/,
    'hit-test',
  ],
  [
    /\.(focus|set_focus|SetFocus|bring_?to_?front|activate|get_?active_?window\w*|[GS]etForegroundWindow|hasFocus|is_keyboard_shown)$/i,
    'focus',
  ],
  [/\.(scroll_?into_?view\w*|is_?(visible|displayed|enabled)|isIntersectingViewport)$/i, 'reveal'],
  [/\.(javascriptDialogOpening|handleJavaScriptDialog|alert_is_present)$/, 'dialog'],
  [
    /^(json\.loads|orjson\.loads|JSON\.parse|ast\.(literal_eval|parse)|yaml\.\w*load)$|\.(model_validate_json|parse_raw)$/,
    'parse',
  ],
  [
    /^(hashlib\.\w+|hash|zlib\.\w+32|imagehash\.\w+|crypto\.(createHash|hash)|pixelmatch|difflib\.\w+|cv2\.absdiff|numpy\.(array_equal|allclose)|Buffer\.compare)$|ImageChops\.difference$|structural_similarity$/,
    'digest',
  ],
  [
    /^(input|getpass\.getpass|(inquirer|click|questionary|prompt_toolkit)\.\w*(prompt|confirm)|readline\b.*\.question)$/,
    'person',
  ],
];

/** Methods that mean this only on a driver's objects. */
const OF_DRIVERS: Table = [
  [/^(screenshot|takeScreenshot)$/, 'picture'],
  [/^(content|inner_text|inner_html|text_content|innerText|innerHTML|textContent)$/, 'page'],
  [/^(query_selector_all|\$\$(eval)?|find_elements?|findElements?)$/, 'query'],
  [/^(click|dblclick|tap|check|select_?option)$/i, 'press'],
  [/^(fill|type|send_?keys|set_?value|set_text|press_?sequentially)$/i, 'fill'],
  [/^(inputText|input_text)$/, 'type'],
  [/^(swipe|long_click)$/, 'drag'],
  [/^(goto|go_?back|go_?forward|reload)$/i, 'navigate'],
  [/^(wait_?for|waitUntil|waitForExist|waitForDisplayed)$/i, 'settle'],
];
const DRIVER = /playwright|patchright|puppeteer|pyppeteer|selenium|appium|webdriver|uiautomator2|adbutils|ppadb|^wda$/;

/** The words of adb, hdc, xdotool and their like, and the routes of WebDriver and of the model providers. */
const COMMANDS: Table = [
  [/chat\/completions|v1\/(messages|responses)\b|:(stream)?generateContent|api\/(chat|generate)\b/i, 'model'],
  [
    /\b(screencap|screencapture|scrot|snapshot_display|idevicescreenshot|gnome-screenshot)\b|shell\s+screenshot|\/screenshot\b|import\s+-window/,
    'picture',
  ],
  [/uiautomator\s+dump|uitest\s+dumpLayout|\/source\b/, 'page'],
  [
    /input_method\b(?!.*\bime\b).*(mInputShown|mServedView)|dumpsys\s+input_method|xdotool\s+(getactivewindow|getwindowfocus|windowactivate|windowfocus)|wmctrl\s+-a|element\/active/,
    'focus',
  ],
  [/\binput\s+text\b|ADB_INPUT_(TEXT|B64)|xdotool\s+type\b|uiInput\s+(text|inputText)\b|wda\/keys/, 'type'],
  [
    /\binput\s+(touchscreen\s+)?tap\b|xdotool\b.*\bclick\b|uiInput\s+\w*[cC]lick|wda\/(tap|doubleTap|touchAndHold)|\bpointerDown\b|\bcliclick\b/,
    'click',
  ],
  [/\binput\s+(touchscreen\s+)?(swipe|draganddrop)\b|uiInput\s+(swipe|fling|drag)|wda\/dragfromto/, 'drag'],
  [/\binput\s+keyevent\b|xdotool\s+key\b|uiInput\s+keyEvent|wda\/(homescreen|pressButton)/, 'key'],
  [/xdotool\s+mousemove\b/, 'move'],
  [/\bmonkey\s+-p\b|\b(am|aa)\s+start\b|wda\/apps\/launch/, 'navigate'],
];
const SENDS =
  /^(subprocess\.\w+|os\.(system|popen)|asyncio\.create_subprocess_\w+|child_process\.\w+|execa(\.\w+)?|shelljs\.exec|zx\.\$|fetch|(requests|httpx|aiohttp|axios|got|ky|urllib|node-fetch)\b.*)$|\.(shell|exec_?out|post|exec_run)$/;

/** What a script that is run in a page does. */
const SCRIPTS: Table = [
  [/elements?FromPoint/, 'hit-test'],
  [/activeElement|\.focus\(\)/, 'focus'],
  [/scrollIntoView/, 'reveal'],
  [/MutationObserver|readyState|requestIdleCallback/, 'settle'],
  [
    /(body|documentElement)\??\.(innerText|innerHTML|outerHTML|textContent)(?!\??\.(slice|substr|length|includes))/,
    'page',
  ],
  [/window\.scroll(By|To)\(/, 'scroll'],
  [/getBoundingClientRect/, 'box'],
  [/document\./, 'query'],
];
const RUNS_SCRIPT = /^(evaluate(_?handle)?|execute_?script|callFunctionOn|\$eval)$/i;

const PROPERTIES: Table = [
  [/^page_source$/, 'page'],
  [/^(active_element|activeElement)$/, 'focus'],
];

export function effectOf(node: Node, usesDriver: boolean): Effect | undefined {
  if (node.is('member'))
    return node.name === 'alert' && node.child(0).name === 'switch_to' ? 'dialog' : inTable(PROPERTIES, node.name);
  if (!node.is('call')) return undefined;
  const path = pathOf(node.child(0));
  const first = node.child(1).is('text') ? node.child(1).name : '';
  // CDP's methods are named in the path by some clients, and in a text by others.
  const method = /^[A-Z]\w+\.[a-z]\w+$/.test(first) ? `_.${first}` : path;
  const certain = ofInputEvent(method, node) ?? inTable(CERTAIN, method);
  if (certain) return certain;
  if (/^(on|once)$/.test(node.callee) && first === 'dialog') return 'dialog';
  if (RUNS_SCRIPT.test(node.callee) || method.endsWith('Runtime.evaluate')) return inTable(SCRIPTS, scriptOf(node));
  if (SENDS.test(path)) return ofCommand(node) ?? (hasModelBody(node) ? 'model' : undefined);
  if (node.callee === 'chat' && node.targets.length === 0 && hasModelBody(node)) return 'model';
  return usesDriver && node.child(0).is('member') ? ofDriver(node, path) : undefined;
}

export function isDriver(library: string): boolean {
  return DRIVER.test(library);
}

/** Whether a call starts a process or makes a request. */
export function sends(call: Node): boolean {
  return call.is('call') && SENDS.test(pathOf(call.child(0)));
}

export function commandOf(call: Node): string {
  return call.args.map((each) => wordsOf(each)).join(' ');
}

export function ofCommand(call: Node): Effect | undefined {
  return inTable(COMMANDS, commandOf(call));
}

export function scriptOf(call: Node): string {
  return call.args
    .map((each) => (each.is('function') ? each.source : (each.targets[0]?.node.source ?? wordsOf(each))))
    .join('\n');
}

function ofInputEvent(method: string, call: Node): Effect | undefined {
  if (!/\.dispatch(Mouse|Key|Touch)Event$/.test(method)) return undefined;
  const words = commandOf(call);
  if (method.endsWith('KeyEvent')) return /\bchar\b/.test(words) ? 'type' : 'key';
  return words.includes('mouseWheel') ? 'scroll' : words.includes('mouseMoved') ? 'move' : 'click';
}

function ofDriver(call: Node, path: string): Effect | undefined {
  if (/^selenium\b.*\(\)\.get$/.test(path)) return 'navigate';
  const effect = inTable(OF_DRIVERS, call.callee);
  // A page's own `element.click()` is not awaited, as a driver's is.
  const isInPage =
    call.scope.file.language !== 'python' && !call.isAsync && call.parent?.is('block') === true && !isDriver(path);
  if (
    isInPage ||
    (effect === 'page' && call.callee !== 'content' && call.args.length === 0 && !/body/.test(call.receiver.source))
  )
    return undefined;
  const atPoint =
    effect === 'press' &&
    (call.args.filter((each) => !each.label && !each.is('record')).length > 1 || call.child(1).is('list'));
  return atPoint ? 'click' : effect;
}

function hasModelBody(call: Node): boolean {
  const labelsIn = (node: Node, hops: number): (string | undefined)[] =>
    node.all.flatMap((each) => [
      each.label,
      ...(hops < 2 ? (each.variable?.writes.slice(0, 3).flatMap(({ value }) => labelsIn(value, hops + 1)) ?? []) : []),
    ]);
  const labels = call.args.flatMap((each) => labelsIn(each, 0));
  return labels.includes('messages') && labels.includes('model');
}

function inTable(table: Table, text: string): Effect | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}
