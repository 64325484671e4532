#!/bin/sh
# Double-click this, or choose "Run as a program", to open the desk in your browser.
here=$(dirname "$0")

# A file manager gives no window, and the site needs one in which to speak and to be stopped.
if [ ! -t 1 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$here/launcher/start.sh"
    done
fi
exec sh "$here/launcher/start.sh"
