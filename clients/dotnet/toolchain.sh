# shellcheck shell=bash
# Sourced from the checkout's root by the scripts that compile C#: with dotnet if there is an SDK, and else with Mono.
. scripts/toolchain.sh

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

has_dotnet() {
  [[ -n $(dotnet --list-sdks 2>/dev/null) ]]
}

# mono_compile ARGUMENT...: as strictly as Directory.Build.props has it.
mono_compile() {
  need_packages mono-mcs libmono-system-{net-http,runtime-serialization,xml-linq}4.0-cil
  mcs -langversion:7.2 -warn:4 -warnaserror -optimize -debug \
    -r:System.Net.Http -r:System.Runtime.Serialization -r:System.Xml.Linq "$@" >&2
}

# mono_library FOLDER: compiles the client into it.
mono_library() {
  mkdir -p "$1"
  local sources
  mapfile -t sources < <(find clients/dotnet/Bobbin.Client -name obj -prune -o -name '*.cs' -print)
  mono_compile -target:library -out:"$1/Bobbin.Client.dll" -doc:"$1/Bobbin.Client.xml" -nowarn:1591 "${sources[@]}"
}
