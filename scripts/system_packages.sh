#!/bin/sh
# Installs the system packages that the tests need where it may, and otherwise names them.
missing=
need() { command -v "$1" >/dev/null || missing="$missing $2"; }
need Xvfb xvfb
need openbox openbox
need mousepad mousepad
need xterm xterm
need xdotool xdotool
need xclip xclip
need setxkbmap x11-xkb-utils
need chromium chromium
need firefox-esr firefox-esr
need dbus-daemon dbus
need pulseaudio pulseaudio
need paplay pulseaudio-utils
need espeak-ng espeak-ng
need sox sox
need git git
need npm npm
need openssl openssl
need xrandr x11-xserver-utils
need gio libglib2.0-bin
need ps procps
if command -v dpkg-query >/dev/null; then
    for library in libportaudio2 libasound2-plugins fonts-dejavu-core \
        at-spi2-core libatk-adaptor libreoffice-writer libreoffice-gtk3; do
        dpkg-query -W -f '${Status}' "$library" 2>/dev/null | grep -q 'ok installed' || missing="$missing $library"
    done
fi
.venv/bin/python -c 'import tkinter' 2>/dev/null || missing="$missing python3-tk"
[ -z "$missing" ] && exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root="sudo -n"
if command -v apt-get >/dev/null && $as_root true 2>/dev/null; then
    echo "Installing$missing"
    $as_root apt-get update -qq &&
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null &&
        exit 0
fi
echo "Some tests need these packages, by their Debian names:$missing" >&2
[ "${CI:-}" != true ]
