// Of each service's long report, the lines that tools read.
import { isOn } from '../../../../../tasks/phone/system-settings.ts';
import type { Device } from '../device/device.ts';
import { ANDROID, DPI, SIZE, sizeAt } from '../device/model.ts';
import { CommandFailure, lines, type Call } from '../shell/command.ts';
import { apkPathOf } from './packages.ts';
import { frontTask, shortBounds, tokenOf, windowsOf, type PhoneWindow, type Task } from './windows.ts';

type Report = (device: Device, topic: string | undefined) => string[];

const INSTALLED = '2025-01-01 00:00:00';
const WINDOW_TYPES = {
  app: 'BASE_APPLICATION',
  dialog: 'APPLICATION',
  keyboard: 'INPUT_METHOD',
  status: 'STATUS_BAR',
  navigation: 'NAVIGATION_BAR',
};

const INSETS = { status: 'ITYPE_STATUS_BAR', navigation: 'ITYPE_NAVIGATION_BAR', keyboard: 'ITYPE_IME' };

const REPORTS = new Map<string, Report>(
  Object.entries({
    activity: activityReport,
    battery: () => [
      'Current Battery Service state:',
      ...['AC powered: false', 'USB powered: true', 'Wireless powered: false', 'status: 5', 'health: 2']
        .concat('present: true', 'level: 100', 'scale: 100', 'voltage: 4300', 'temperature: 250', 'technology: Li-ion')
        .map((line) => `  ${line}`),
    ],
    display: displayReport,
    input: (device) => [
      'INPUT MANAGER (dumpsys input)',
      'Input Reader State:',
      `      Viewport INTERNAL: displayId=0, orientation=${device.screen.rotation}, logicalFrame=[${frameOf(device).join(', ')}], isActive=[1]`,
      `      SurfaceOrientation: ${device.screen.rotation}`,
    ],
    input_method: (device) => {
      const shown = device.status.windows.some(({ name }) => name === 'keyboard');
      return [
        'Current Input Method Manager state:',
        `  mCurMethodId=${device.status.settings.secure.default_input_method}`,
        `  mShowRequested=${shown} mShowExplicitlyRequested=false mShowForced=false mInputShown=${shown}`,
        `  mSystemReady=true mInteractive=${device.status.awake}`,
      ];
    },
    package: packageReport,
    power: ({ status: { awake } }) => [
      'POWER MANAGER (dumpsys power)',
      `  mWakefulness=${awake ? 'Awake' : 'Asleep'}`,
      `  mHoldingDisplaySuspendBlocker=${awake}`,
      `Display Power: state=${awake ? 'ON' : 'OFF'}`,
    ],
    SurfaceFlinger: () => [`Display 0 (HWC display 0): port=0 pnpId=VRT displayName="${ANDROID.model}"`],
    wifi: ({ status }) => [`Wi-Fi is ${isOn(status.settings, 'wifi') ? 'enabled' : 'disabled'}`],
    window: windowReport,
  } satisfies Record<string, Report>),
);

export function dumpsys({ args, device }: Call): string {
  const [service, topic] = args.filter((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-t');
  if (service === undefined)
    return lines(['Currently running services:', ...[...REPORTS.keys()].map((name) => `  ${name}`)]);
  const report = REPORTS.get(service);
  if (!report) throw new CommandFailure(`Can't find service: ${service}`, 0);
  return lines(report(device, topic));
}

function frameOf({ screen }: Device): number[] {
  const { width, height } = sizeAt(screen.rotation);
  return [0, 0, width, height];
}

function numberOf({ apps }: Device, task: { package: string }): number {
  return apps.findIndex((app) => app.package === task.package) + 1;
}

function recordOf(device: Device, task: Task): string {
  const component = `${task.package}/${task.activity}`;
  return `ActivityRecord{${tokenOf(component)} u0 ${component} t${numberOf(device, task)}}`;
}

function nameOf({ name, title }: PhoneWindow): string {
  return `Window{${tokenOf(name + title)} u0 ${title}}`;
}

function windowReport(device: Device, topic: string | undefined): string[] {
  const windows = windowsOf(device);
  const { rotation } = device.screen;
  const { width, height } = sizeAt(rotation);
  const { awake } = device.status;
  const sections = {
    policy: ['WINDOW MANAGER POLICY STATE (dumpsys window policy)', `    mAwake=${awake} mScreenOnFully=${awake}`],
    displays: [
      'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
      '  Display: mDisplayId=0',
      `    init=${SIZE.width}x${SIZE.height} ${DPI}dpi cur=${width}x${height} app=${width}x${height}`,
      `    mRotation=${rotation} mDeferredRotationPauseCount=0`,
      `    mCurrentRotation=ROTATION_${rotation * 90}`,
      ...Object.entries(INSETS).map(([name, type]) => {
        const box = windows.find((window) => window.name === name)?.box;
        return `        InsetsSource type=${type} frame=${box ? shortBounds(box) : '[0,0][0,0]'} visible=${box !== undefined}`;
      }),
    ],
    windows: [
      'WINDOW MANAGER WINDOWS (dumpsys window windows)',
      ...windows.flatMap((window, index) => {
        const { x, y, width, height } = window.box;
        return [
          `  Window #${index} ${nameOf(window)}:`,
          `    mOwnerUid=1000 package=${window.package}`,
          `    mAttrs={(0,0)(${width}x${height}) ty=${WINDOW_TYPES[window.name]}}`,
          `    touchable region=SkRegion((${x},${y},${x + width},${y + height}))`,
          `    Frames: frame=${shortBounds(window.box)}`,
          '    isOnScreen=true',
          '    isVisible=true',
        ];
      }),
    ],
  };
  const chosen = Object.entries(sections).filter(([name]) => topic === undefined || name.startsWith(topic));
  // Android has moved these two between its sections, and tools look in either.
  const focus = [
    ...windows.filter(({ focused }) => focused).map((window) => `  mCurrentFocus=${nameOf(window)}`),
    `  mFocusedApp=${recordOf(device, frontTask(device))}`,
  ];
  return [...chosen.flatMap(([, section]) => section), ...(topic === 'policy' ? [] : focus)];
}

function activityReport(device: Device, topic: string | undefined): string[] {
  const front = frontTask(device);
  if (topic === 'top') {
    const number = numberOf(device, front);
    const component = `${front.package}/${front.activity}`;
    return [
      `TASK ${front.package} id=${number} userId=0`,
      `  ACTIVITY ${component} ${tokenOf(component)} pid=${2000 + number}`,
    ];
  }
  return [
    'ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)',
    'Display #0 (activities from top to bottom):',
    ...device.status.tasks.flatMap((task) => [
      `  * Task{${tokenOf(task.package)} #${numberOf(device, task)} A=${task.package} U=0 visible=${task === front}}`,
      ...(task === front ? [`    mResumedActivity: ${recordOf(device, task)}`] : []),
      ...(task === front ? [`    topResumedActivity=${recordOf(device, task)}`] : []),
      `    * Hist #0: ${recordOf(device, task)}`,
    ]),
    `  mFocusedApp=${recordOf(device, front)}`,
  ];
}

function displayReport(device: Device): string[] {
  const { rotation } = device.screen;
  const { width, height } = sizeAt(rotation);
  const frame = `Rect(0, 0 - ${width}, ${height})`;
  return [
    'DISPLAY MANAGER (dumpsys display)',
    `  mViewports=[DisplayViewport{type=INTERNAL, valid=true, isActive=true, displayId=0, uniqueId='local:0', physicalPort=0, orientation=${rotation}, logicalFrame=${frame}, physicalFrame=${frame}, deviceWidth=${width}, deviceHeight=${height}}]`,
    `  mScreenState=${device.status.awake ? 'ON' : 'OFF'}`,
    `    mCurrentOrientation=${rotation}`,
    `    mOverrideDisplayInfo=DisplayInfo{"Built-in Screen", displayId 0, real ${width} x ${height}, rotation ${rotation}, density ${DPI}}`,
  ];
}

function packageReport(device: Device, name: string | undefined): string[] {
  const apps = device.apps.filter((app) => name === undefined || name === 'packages' || app.package === name);
  if (apps.length === 0) return [`Unable to find package: ${name}`];
  return apps.flatMap((app) => [
    `  Package [${app.package}] (${tokenOf(app.package)}):`,
    `    codePath=${apkPathOf(app).replace(/\/[^/]+$/, '')}`,
    `    versionCode=1 minSdk=${ANDROID.sdk} targetSdk=${ANDROID.sdk}`,
    '    versionName=1.0',
    `    firstInstallTime=${INSTALLED}`,
    `    lastUpdateTime=${INSTALLED}`,
    '    pkgFlags=[ HAS_CODE ALLOW_CLEAR_USER_DATA ]',
  ]);
}
