#!/bin/sh
# Makes the bitmaps from the drawings. Needs rsvg-convert, ImageMagick and png2icns.
set -eu
cd "$(dirname "$0")"
for drawing in tray-*.svg; do rsvg-convert --width 64 "$drawing" >"${drawing%.svg}.png"; done
for size in 16 24 32 48 64 128 256; do rsvg-convert --width $size icon.svg >"${size}x$size.png"; done
rsvg-convert --width 512 icon.svg >icon.png
convert icon.png -define icon:auto-resize=64,48,32,16 icon.ico
png2icns icon.icns 16x16.png 32x32.png 128x128.png 256x256.png icon.png
