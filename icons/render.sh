#!/bin/sh
# Makes the bitmaps from the drawings. Needs rsvg-convert and ImageMagick.
set -eu
cd "$(dirname "$0")"
for drawing in tray-*.svg; do rsvg-convert --width 64 "$drawing" >"${drawing%.svg}.png"; done
rsvg-convert --width 128 icon.svg >128x128.png
rsvg-convert --width 512 icon.svg >icon.png
convert icon.png -define icon:auto-resize=64,48,32,16 icon.ico
