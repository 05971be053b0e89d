# shellcheck shell=bash
# Installs what is missing and builds, for examples/run, tests/run and .ci/run.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
missing=()

is_mac() { [ "$(uname)" = Darwin ]; }
has() { command -v "$1" >/dev/null; }

# need DEBIAN_PACKAGE HOMEBREW_FORMULA CHECK...: notes the package unless the check succeeds.
need() {
	local package=$1
	is_mac && package=$2
	shift 2
	"$@" >/dev/null 2>&1 || missing+=("$package")
}

need_build_tools() {
	need gcc gcc cc --version
	need make make has make
	need autoconf autoconf has autoreconf
	need automake automake has automake
	need pkgconf pkgconf has pkg-config
	need libxml2-dev libxml2 pkg-config --exists libxml-2.0
	need libpcre2-dev pcre2 pkg-config --exists libpcre2-8
	need libplist-dev libplist pkg-config --exists libplist-2.0
}

need_java() {
	need default-jdk-headless openjdk javac -version
	need maven maven has mvn
}

install_missing() {
	local root=()
	if [ ${#missing[@]} -eq 0 ]; then
		:
	elif is_mac && has brew; then
		echo "Installing with Homebrew: ${missing[*]}"
		brew install "${missing[@]}"
	elif has apt-get; then
		echo "Installing with apt: ${missing[*]}"
		[ "$(id -u)" -eq 0 ] || root=(sudo)
		"${root[@]}" apt-get update -qq
		"${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
	else
		echo "Neither Homebrew nor apt is here. Please install: ${missing[*]}" >&2
		exit 1
	fi
	missing=()
	# Homebrew keeps its JDK off the PATH.
	if is_mac && has brew && ! javac -version >/dev/null 2>&1; then
		PATH=$(brew --prefix openjdk)/bin:$PATH
	fi
}

# configure_in FOLDER [ARGUMENT]...: out of tree, and only when the arguments have changed.
configure_in() {
	local folder=$1
	shift
	[ -x "$top/configure" ] || (cd "$top" && autoreconf -i)
	if [ -f "$top/config.status" ]; then
		echo "Running 'make distclean' in $top: automake cannot build beside a configured tree."
		make -s -C "$top" distclean
	fi
	mkdir -p "$folder"
	if [ ! -f "$folder/Makefile" ] || [ "$(cat "$folder/arguments" 2>/dev/null)" != "x$*" ]; then
		(cd "$folder" && "$top/configure" --quiet "$@" && make -s clean)
		echo "x$*" >"$folder/arguments"
	fi
}

# build_in FOLDER [TARGET]...
build_in() {
	local folder=$1
	shift
	make -s V=1 -C "$folder" -j"$(getconf _NPROCESSORS_ONLN)" "$@"
}

# Python's tools and zig, in a folder of their own.
use_python_tools() {
	local venv=$top/build/venv
	if ! cmp -s "$top/tests/requirements.txt" "$venv/requirements.txt"; then
		echo "Installing into $venv: $(tr '\n' ' ' <"$top/tests/requirements.txt")"
		python3 -m venv "$venv"
		"$venv/bin/pip" install -q --disable-pip-version-check -r "$top/tests/requirements.txt"
		cp "$top/tests/requirements.txt" "$venv"
	fi
	PATH=$venv/bin:$PATH
}
