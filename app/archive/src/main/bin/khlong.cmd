@echo off
rem Runs Khlong. It reads JAVA_HOME and KHLONG_JAVA_OPTS.
setlocal

set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME:"=%\bin\java.exe"
if defined JAVA_HOME (if exist "%java%" goto found) else (where /q java && goto found)
echo khlong: Cannot find Java; install version 17 or newer, or set JAVA_HOME 1>&2
exit /b 1

:found
rem Java refuses to start if it is given two collectors.
set "collector=-XX:+UseParallelGC"
set | findstr /r /c:"^KHLONG_JAVA_OPTS=.*-XX:+Use.*GC" /c:"^JAVA_TOOL_OPTIONS=.*-XX:+Use.*GC" /c:"^JDK_JAVA_OPTIONS=.*-XX:+Use.*GC" >nul && set "collector="

rem A command that only talks to a server holds little, but Java would let its garbage grow with the work.
set "young=-Xmn24m"
for %%c in (serve export import encrypt) do if "%~1"=="%%c" set "young="

"%java%" %collector% %young% "@%~dp0jvm.options" %KHLONG_JAVA_OPTS% -jar "%~dp0..\khlong.jar" %*
exit /b %ERRORLEVEL%
