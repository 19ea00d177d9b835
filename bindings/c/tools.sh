# shellcheck shell=bash
# Puts CMake, Jolt, .NET and Mono in `tools`, within the folder `target`, and on the path. `check` and `bench/run` source this.
tools="${target:?}/c-tools"
[ -x "$tools/bin/mono" ] ||
  micromamba create --quiet --yes --prefix "$tools" -c conda-forge cmake jolt-physics=5.5 dotnet-sdk=8 mono
export PATH="$PATH:$tools/bin:$tools/lib/dotnet" DOTNET_ROOT="$tools/lib/dotnet"
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
