"""Drives the phone behind the adb server on the given port, and prints what adbutils made of its answers."""

import json
import sys

import adbutils

device = adbutils.AdbClient(host="127.0.0.1", port=int(sys.argv[1])).device()
device.app_start("com.android.settings")
device.click(360, 220)
device.send_keys("dark theme")
device.sync.push(b"pushed", "/sdcard/Download/a.txt")
seen = {
    "model": device.prop.model,
    "app": device.app_current().package,
    "typed": 'text="dark theme"' in device.dump_hierarchy(),
    "screenshot": device.screenshot(error_ok=False).size,
    "on": device.is_screen_on(),
    "battery": device.battery().level,
    "version": device.app_info("lab.phone.notes").version_name,
    "listed": "lab.phone.shop" in device.list_packages(),
    "files": [entry.path for entry in device.sync.list("/sdcard/Download")],
    "pulled": device.sync.read_text("/sdcard/Download/a.txt"),
    "codes": [device.shell2("nothing").returncode, device.shell2("exit 3", v2=True).returncode],
}
device.shell("settings put system user_rotation 1")
seen["turned"] = [device.rotation(), *device.window_size()]
print(json.dumps(seen))
