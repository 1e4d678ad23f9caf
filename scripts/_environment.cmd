@echo off
rem Called by the scripts beside it, with extras in quotes. Brings the checkout's .venv up to date.
setlocal
cd /d "%~dp0.."
set "recent=import sys; sys.exit(sys.version_info < (3, 11))"
rem Copies of what was last installed. They are made last, so an interrupted install is repeated.
set "stamp=.venv\cutcard-installed-%~1"
set "stamp=%stamp:,=-%"

if not exist .venv\Scripts\python.exe goto create
rem A moved checkout leaves dead paths.
.venv\Scripts\python.exe -I -c "import bot, os; assert os.path.samefile(bot.__path__[0], 'bot')" 2>nul || goto create
.venv\Scripts\python.exe -c "import filecmp, sys; assert all(filecmp.cmp(name, sys.argv[1] + '/' + name) for name in sys.argv[2:])" "%stamp%" pyproject.toml requirements.lock 2>nul && exit /b 0
.venv\Scripts\python.exe -m pip --version >nul 2>nul && goto install

:create
set "python="
python -c "%recent%" >nul 2>nul && set "python=python"
if not defined python py -3 -c "%recent%" >nul 2>nul && set "python=py -3"
if not defined python goto no_python
%python% -m venv --clear .venv || exit /b 1

:install
echo Installing Cutcard into .venv. This takes a minute or two, once.
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check -c requirements.lock -e ".[%~1]" || goto failed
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
