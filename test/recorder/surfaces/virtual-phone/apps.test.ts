import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packageOf } from '../../../../recorder/surfaces/mobile/virtual-phone/phone.ts';
import { hasAdb, startRig, type Rig } from './rig.ts';

test('an app is known by its short name or its package', () => {
  const names = ['settings', 'com.android.settings', 'camera'];
  expect(names.map(packageOf)).toEqual(['com.android.settings', 'com.android.settings', undefined]);
});

describe.skipIf(!hasAdb)("the virtual phone's apps", () => {
  let rig: Rig;
  const launch = (app: string) => rig.sh(`monkey -p ${packageOf(app)} -c android.intent.category.LAUNCHER 1`);

  beforeAll(async () => void (rig = await startRig()));
  afterAll(() => rig?.close());

  test('it starts on the launcher, and films what changes', async () => {
    expect(await rig.texts()).toEqual(expect.arrayContaining(['Messages', 'Notes', 'Shop', 'Settings']));
    const frames = new Set<string>();
    rig.phone.onFrame((jpeg) => frames.add(jpeg.toString('base64')));
    await expect.poll(() => frames.size).toBeGreaterThan(0);
    const before = frames.size;
    await rig.tap('Settings');
    expect(await rig.front()).toBe('com.android.settings/.Settings');
    await expect.poll(() => frames.size).toBeGreaterThan(before);
  });

  test('Settings finds a setting, and shares it with adb', async () => {
    await launch('settings');
    await rig.tap('Search settings');
    await rig.sh('input text wifi');
    expect(await rig.texts()).toEqual(['Settings', 'wifi', 'Wi-Fi', 'Network & internet']);
    await rig.tap('Wi-Fi', 'wifi_on');
    expect(await rig.sh('settings get global wifi_on')).toBe('0\n');
    await rig.sh('settings put global airplane_mode_on 1');
    expect(await rig.find('airplane_mode_on')).toMatchObject({ class: 'android.widget.Switch', checked: 'true' });
    expect(await rig.read('[phone.app, phone.screen, phone.settings.global.wifi_on]')).toEqual([
      'settings',
      'Network',
      '0',
    ]);
    await rig.sh('input keyevent BACK BACK');
    expect(await rig.read('phone.app')).toBe('launcher');
    await rig.sh('am start -a android.settings.DISPLAY_SETTINGS');
    expect(await rig.front()).toBe('com.android.settings/.DisplayActivity');
  });

  test('Messages keeps a draft while away, sends it, and starts conversations', async () => {
    await launch('messages');
    await rig.tap('Parcel Bot', 'Message');
    await rig.sh('input text Ring%stwice');
    // The field rides on the keyboard, and the title stays in view.
    expect((await rig.find('Message')).box).toEqual([24, 928, 584, 1024]);
    expect((await rig.find('title')).text).toBe('Parcel Bot');
    await rig.tap('Home', 'Messages', 'Send');
    expect(await rig.texts()).toContain('Noted. The driver will see your message.');
    await rig.tap('Navigate up', 'New message');
    await rig.sh('input text Bakery; input keyevent BACK');
    await rig.tap('Message');
    await rig.sh('input text Open?; input keyevent ENTER');
    expect(await rig.read('state.sent')).toEqual([
      { to: 'Parcel Bot', text: 'Ring twice' },
      { to: 'Bakery', text: 'Open?' },
    ]);
  });

  test('Notes saves and deletes, outlives a stop, and is reset by pm clear', async () => {
    const titles = () => rig.read('phone.apps.notes.notes.map((note) => note.title)');
    const first = await titles();
    await launch('notes');
    await rig.tap('New note', 'Title');
    await rig.sh('input text Errands; input keyevent TAB; input text Post; input keyevent ENTER; input text Bank');
    await rig.tap('Save', 'Groceries', 'Delete note');
    await rig.sh('am force-stop lab.phone.notes');
    expect(await titles()).toEqual(['Errands', ...first.slice(1)]);
    expect(await rig.read('phone.apps.notes.notes[0].body')).toBe('Post\nBank');
    await rig.sh('pm clear lab.phone.notes');
    expect(await titles()).toEqual(first);
  });

  test('Shop takes an order, once the keyboard is off its button', async () => {
    await launch('shop');
    await rig.sh('input swipe 360 1300 360 500 50');
    await rig.tap('Portable speaker', 'Add to cart', 'Cart', 'Add one Portable speaker', 'Checkout', 'Place order');
    expect(await rig.texts()).toContain('Enter an address');
    await rig.tap('Express delivery', 'address');
    await rig.sh('input text 1%sMill%sLane; input keyevent TAB; input text 1234');
    await rig.tap('5', 'Place order');
    expect(await rig.read('state.orders')).toEqual([]);
    await rig.tap('Delete', 'Back', 'Place order');
    expect(await rig.texts()).toContain('Order placed');
    expect(await rig.read('state')).toMatchObject({
      cart: {},
      orders: [
        {
          number: 1008,
          items: [{ id: 'speaker', quantity: 2 }],
          address: '1 Mill Lane',
          postcode: '12345',
          cents: 7699,
        },
      ],
    });
  });

  test('the same inputs give the same dump and the same picture', async () => {
    const play = async () => {
      await rig.sh('pm clear lab.phone.shop');
      await launch('shop');
      await rig.sh('input swipe 360 1300 380 1033 20; input tap 360 220; input text e');
      return [await rig.sh('uiautomator dump /dev/tty'), (await rig.screenshot()).toString('base64')];
    };
    expect(await play()).toEqual(await play());
  });

  test('a sleeping phone takes no input', async () => {
    await rig.sh('input keyevent HOME');
    const { centre } = await rig.find('Notes');
    expect(await rig.sh(`input keyevent POWER; input tap ${centre}; dumpsys power`)).toContain('mWakefulness=Asleep');
    await rig.sh('input keyevent WAKEUP');
    expect(await rig.read('phone.app')).toBe('launcher');
    expect(rig.errors).toEqual([]);
  });
});
