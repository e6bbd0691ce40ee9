import { ANDROID, DPI } from '../device/model.ts';
import { lines, type Call } from '../shell/command.ts';

export const PRODUCT = 'virtual_phone';
const PROPERTIES = new Map(
  Object.entries({
    'dev.bootcomplete': '1',
    'init.svc.bootanim': 'stopped',
    'persist.sys.locale': 'en-US',
    'persist.sys.timezone': 'UTC',
    'ro.build.characteristics': 'default',
    'ro.build.type': 'user',
    'ro.build.version.release': ANDROID.release,
    'ro.build.version.sdk': ANDROID.sdk,
    'ro.product.brand': ANDROID.maker,
    'ro.product.cpu.abi': 'arm64-v8a',
    'ro.product.device': PRODUCT,
    'ro.product.locale': 'en-US',
    'ro.product.manufacturer': ANDROID.maker,
    'ro.product.model': ANDROID.model,
    'ro.product.name': PRODUCT,
    'ro.serialno': 'VIRTUAL0001',
    'ro.sf.lcd_density': String(DPI),
    'sys.boot_completed': '1',
  }),
);

const IDENTITY = ['name', 'model', 'device'].map((key) => `ro.product.${key}=${PROPERTIES.get(`ro.product.${key}`)}`);
export const BANNER = `device::${IDENTITY.join(';')};features=shell_v2,cmd,fixed_push_mkdir`;

export function getprop({ args: [name, fallback = ''] }: Call): string {
  if (name !== undefined) return `${PROPERTIES.get(name) ?? fallback}\n`;
  return lines([...PROPERTIES].map(([key, value]) => `[${key}]: [${value}]`));
}
