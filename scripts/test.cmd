@echo off
rem Run the tests from the top of the checkout. Arguments go to pytest; `-n 0` uses one process.
setlocal
call "%~dp0_environment.cmd" "demo,postgres,dev" 1>&2
if errorlevel 1 exit /b 1
cd /d "%~dp0.."
set "PATH=%cd%\.venv\Scripts;%PATH%"
.venv\Scripts\python.exe -m pytest -n 3 --dist worksteal %*
