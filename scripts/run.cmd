@echo off
rem Run `cutcard` with these arguments, in the caller's directory, installing it first if need be.
call "%~dp0_environment.cmd" "demo,postgres" 1>&2
if errorlevel 1 exit /b 1
"%~dp0..\.venv\Scripts\cutcard.exe" %*
