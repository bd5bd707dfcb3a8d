"""Checks what can be checked of a watchOS folder without Apple's tools: swift_app.py WATCH_DIR."""

import plistlib
import re
import sys
from pathlib import Path

import tree_sitter_swift
from tree_sitter import Language, Parser

watch = Path(sys.argv[1])
app = watch / "watchos"
parser = Parser(Language(tree_sitter_swift.language()))
bridged = re.findall(r'#include "(.+)"', (app / "Bridging-Header.h").read_text())
declared = set(re.findall(r"\bpx_\w+", "".join((watch / "host" / name).read_text() for name in bridged)))

sources = sorted(app.rglob("*.swift"))
for source in sources:
    if parser.parse(source.read_bytes()).root_node.has_error:
        sys.exit(f"{source}: syntax error")
    if unknown := set(re.findall(r"\b(?:px|JS)_\w+", source.read_text())) - declared:
        sys.exit(f"{source}: the bridging header lacks {sorted(unknown)}")
print(len(sources), "Swift files parse")

for key, value in plistlib.loads((app / "Info.plist").read_bytes()).items():
    print(key, "=", value)

icon = (app / "Assets.xcassets/AppIcon.appiconset/icon.png").read_bytes()
print("icon", int.from_bytes(icon[16:20]), int.from_bytes(icon[20:24]), "opaque" if icon[25] == 2 else "with alpha")
