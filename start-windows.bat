@echo off
rem Double-click this to open the desk in your browser.
title ratingbook
if not exist "%~dp0launcher\start.py" goto packed

set "python=py -3"
%python% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" goto start
set "python=python"
%python% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" goto start

echo ratingbook needs Python 3.11 or later, and this computer has none or an older one.
echo Install it from https://www.python.org/downloads/ and then double-click this file again.
goto fail

:packed
echo This file needs the rest of its folder. If that is a zip, right-click it and choose Extract All first.
goto fail

:start
%python% "%~dp0launcher\start.py"
if "%errorlevel%"=="0" exit /b 0

:fail
pause
exit /b 1
