@echo off
rem Called by the scripts beside it, with extras in quotes. Brings the checkout's .venv up to date.
setlocal
cd /d "%~dp0.."
set "own=.venv\Scripts\python.exe"
rem Copies of what was last installed. They are made last, so an interrupted install is repeated.
set "stamp=.venv\cutcard-installed-%~1"
set "stamp=%stamp:,=-%"

if not exist %own% goto create
rem A moved checkout leaves dead paths.
%own% -I -c "import bot, os, pip; assert os.path.samefile(bot.__path__[0], 'bot')" 2>nul
if %errorlevel% neq 0 goto create
%own% -I -c "import filecmp, sys; assert all(filecmp.cmp(name, sys.argv[1] + '/' + name) for name in sys.argv[2:])" "%stamp%" pyproject.toml requirements.lock 2>nul
if %errorlevel% equ 0 exit /b 0
goto install

:create
rem Only Python 3.11 and later have tomllib.
set "python=python"
%python% -c "import tomllib" >nul 2>nul
if %errorlevel% neq 0 set "python=py -3"
%python% -c "import tomllib" >nul 2>nul
if %errorlevel% neq 0 goto no_python
%python% -m venv --clear .venv
if %errorlevel% neq 0 goto failed

:install
echo Installing Cutcard into .venv. This takes a minute or two, once.
%own% -m pip install --quiet --disable-pip-version-check -c requirements.lock -e ".[%~1]"
if %errorlevel% neq 0 goto failed
if not exist "%stamp%" mkdir "%stamp%"
copy /y /b pyproject.toml "%stamp%" >nul
copy /y /b requirements.lock "%stamp%" >nul
exit /b 0

:no_python
echo cutcard: Python 3.11 or newer is needed, and none was found. Install it from python.org.
exit /b 1

:failed
echo cutcard: The install failed: see above, then try again.
exit /b 1
