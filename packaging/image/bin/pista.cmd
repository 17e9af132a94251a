@echo off
rem Starts pista on Windows from the folder above this one.
setlocal
set "home=%~dp0.."

set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
if exist "%home%\..\runtime\bin\java.exe" set "java=%home%\..\runtime\bin\java"
if exist "%home%\runtime\bin\java.exe" set "java=%home%\runtime\bin\java"

set "tuning=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
if "%~1"=="gui" set "tuning="
if "%~1"=="demo" set "tuning="

set "jars=%home%\lib\*;%home%\lib\extra\*"
rem Only lint and the window run rule files. Options may stand before the command.
for %%a in ("%~1" "%~2" "%~3" "%~4" "%~5") do for %%c in (lint gui demo) do if %%a=="%%c" set "jars=%jars%;%home%\lib\cel\*"

"%java%" -Xss16m -Dfile.encoding=UTF-8 %tuning% %PISTA_JAVA_OPTS% -cp "%jars%" dev.pista.app.Main %*
exit /b %errorlevel%
