#!/bin/sh
# Double-click this to open the desk in your browser.
PATH="/Library/Frameworks/Python.framework/Versions/Current/bin:/opt/homebrew/bin:/usr/local/bin:$PATH"
exec sh "$(dirname "$0")/launcher/start.sh"
