# Finds a Python that is new enough, for the Linux and macOS launchers.

# The window may close with this script, so a failure waits until it has been read.
fail() {
    [ -t 0 ] && printf '\nPress Enter to close this window. ' && read -r _
    exit 1
}

for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        "$python" "$(dirname "$0")/start.py" || fail
        exit 0
    fi
done
echo "ratingbook needs Python 3.11 or later, and this computer has $(python3 --version 2>/dev/null || echo 'no Python')."
echo "On a Mac, install it from https://www.python.org/downloads/. On Linux, use your system's software centre."
echo "Then double-click this file again."
fail
