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

"%java%" -Xss16m -Dfile.encoding=UTF-8 %tuning% %PISTA_JAVA_OPTS% -cp "%home%\lib\*;%home%\lib\extra\*" dev.pista.app.Main %*
exit /b %errorlevel%
