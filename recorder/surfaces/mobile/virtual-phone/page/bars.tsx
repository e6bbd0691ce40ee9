import { BatteryFull, Bluetooth, ChevronDown, Circle, CircleMinus, Plane, Play, Signal, Wifi } from 'lucide-react';
import type { ReactNode } from 'react';
import { CLOCK } from '../../../../../tasks/phone/clock.ts';
import { isOn } from '../../../../../tasks/phone/system-settings.ts';
import { keepFocus, SoftKey } from './soft-key.tsx';
import { request, store } from './store.ts';

export function StatusBar(): ReactNode {
  const { settings } = store;
  return (
    <div className="status-bar" data-window="status" ref={keepFocus}>
      <span id="clock">{CLOCK.time}</span>
      {isOn(settings, 'doNotDisturb') && <CircleMinus role="img" aria-label="Do Not Disturb on" />}
      {isOn(settings, 'bluetooth') && <Bluetooth role="img" aria-label="Bluetooth on" />}
      {isOn(settings, 'wifi') && <Wifi role="img" aria-label="Wi-Fi on" />}
      {isOn(settings, 'airplaneMode') ? (
        <Plane role="img" aria-label="Airplane mode" />
      ) : (
        <Signal role="img" aria-label="Phone signal full" />
      )}
      <BatteryFull role="img" aria-label="Battery 100 percent" />
    </div>
  );
}

export function NavigationBar(): ReactNode {
  return (
    <div className="navigation-bar" data-window="navigation" ref={keepFocus}>
      <SoftKey id="back" label="Back" onPress={() => request({ kind: 'key', key: 'GoBack' })}>
        {store.typing ? <ChevronDown size={22} /> : <Play size={16} fill="currentColor" className="mirrored" />}
      </SoftKey>
      <SoftKey id="home" label="Home" onPress={() => request({ kind: 'key', key: 'GoHome' })}>
        <Circle size={17} fill="currentColor" />
      </SoftKey>
    </div>
  );
}
