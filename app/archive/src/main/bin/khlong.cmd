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

rem Left to itself, Java sizes the heap by the machine and fills it with garbage. These sizes still grow when they must.
set "serving=-Xms192m -XX:NewSize=96m -XX:GCTimeRatio=6"
set | findstr /r /c:"^[A-Z_]*JAVA[A-Z_]*OPT[A-Z]*=" | findstr /r /c:"-Xm" /c:"RAM" /c:"HeapSize" /c:"NewSize" /c:"-XX:+Use.*GC" >nul && set "serving="

rem A command that only talks to a server holds little.
set "heap=-Xmn24m"
for %%c in (serve export import encrypt) do if "%~1"=="%%c" set "heap=%serving%"

"%java%" %collector% "@%~dp0jvm.options" %heap% %KHLONG_JAVA_OPTS% -jar "%~dp0..\khlong.jar" %*
exit /b %ERRORLEVEL%
