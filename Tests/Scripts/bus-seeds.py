"""bus-seeds.py FOLDER: writes valid D-Bus traffic, in both byte orders, for the fuzzers to start from."""

import sys
from pathlib import Path

from gi.repository import Gio, GLib

PORTAL = (
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Settings",
)
BUS = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
KEY = "'org.freedesktop.appearance', 'color-scheme'"
EXCHANGES = [
    (PORTAL, "Read", f"({KEY})", "(<<uint32 2>>,)"),
    (PORTAL, "ReadAll", "(['org.*'],)", "({'org.freedesktop.appearance': {'a': <(0.5, [byte 1])>}},)"),
    (BUS, "GetNameOwner", f"('{PORTAL[0]}',)", "(':1.2',)"),
]
SIGNALS = [
    (PORTAL, "SettingChanged", f"({KEY}, <uint32 2>)"),
    (BUS, "NameOwnerChanged", f"('{PORTAL[0]}', ':1.2', '')"),
]


def blob(message, body, sender, order):
    message.set_body(GLib.Variant.parse(None, body))
    message.set_serial(1)
    message.set_sender(sender)
    message.set_byte_order(order)
    return message.to_blob(Gio.DBusCapabilityFlags.NONE)


for order in (Gio.DBusMessageByteOrder.BIG_ENDIAN, Gio.DBusMessageByteOrder.LITTLE_ENDIAN):
    signals = [
        blob(Gio.DBusMessage.new_signal(*at[1:], name), body, at[0], order) for at, name, body in SIGNALS
    ]
    for target, member, arguments, result in EXCHANGES:
        call = Gio.DBusMessage.new_method_call(*target, member)
        question = blob(call, arguments, ":1.1", order)
        answer = blob(call.new_method_reply(), result, ":1.2", order)
        name = f"{member}-{int(order)}"
        Path(sys.argv[1], "message", name).write_bytes(answer)
        Path(sys.argv[1], "stream", name).write_bytes(
            b"\0AUTH\r\nBEGIN\r\n" + question + answer + b"".join(signals)
        )


def reply(serial, body, sender):
    message = Gio.DBusMessage.new()
    message.set_message_type(Gio.DBusMessageType.METHOD_RETURN)
    message.set_reply_serial(serial)
    message.set_destination(":1.2")
    return blob(message, body, sender, order)


def signal(source, member, body, sender):
    return blob(Gio.DBusMessage.new_signal(*source, member), body, sender, order)


# A front's first minute: it learns its name and the daemon's, attaches, and identifies a reader.
FIRST_SERIAL = 0xF0000000
VIEWS = f"'Views': <{{'app': {{'follow': [({KEY}, <uint32 2>)], 'dark': [({KEY}, <uint32 1>)]}}}}>"
DAEMON = ("/local/duskd/Private2", "local.duskd.Private2.FrontService")
for target, member, arguments, result in EXCHANGES[:2]:
    call = Gio.DBusMessage.new_method_call(*target, member)
    life = [
        reply(1, "(':1.2',)", BUS[0]),
        reply(FIRST_SERIAL + 2, "([':1.1', ':1.2', ':1.3'],)", BUS[0]),
        reply(FIRST_SERIAL + 3, "(':1.3',)", BUS[0]),
        signal(BUS[1:], "NameOwnerChanged", f"('{PORTAL[0]}', '', ':1.2')", BUS[0]),
        reply(FIRST_SERIAL + 4, f"({{{VIEWS}, 'AppModes': <{{'a': 'dark'}}>}},)", ":1.3"),
        blob(call, arguments, ":1.1", order),
        blob(call.new_method_reply(), result, ":1.2", order),
        reply(FIRST_SERIAL + 5, "('a', 'app', '')", ":1.3"),
        signal(DAEMON, "Update", "({'AppModes': <{'a': 'follow'}>},)", ":1.3"),
        *signals,
    ]
    Path(sys.argv[1], "front", member).write_bytes(b"\0AUTH\r\nBEGIN\r\n" + b"".join(life))
