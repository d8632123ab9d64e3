# SPDX-License-Identifier: MIT
"""A file manager's part in a drop: a small window from which the given file can be dragged."""

import sys

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")

from gi.repository import Gdk, GLib, Gtk  # noqa: E402

uris = GLib.Bytes((GLib.filename_to_uri(sys.argv[1]) + "\r\n").encode())
window = Gtk.Window(title="Drag Source", decorated=False, default_width=80, default_height=80)
window.add_controller(
    Gtk.DragSource(content=Gdk.ContentProvider.new_for_bytes("text/uri-list", uris))
)
window.present()
GLib.MainLoop().run()
