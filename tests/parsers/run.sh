#!/usr/bin/env bash
# Asks each language's real parser whether minified code means what its source did,
# and whether a file that was cut short is refused. Then runs code before and after mangling.
# Installs the parsers and public code that it needs, on Debian or Ubuntu. Needs Node.js and Python.
#
#     tests/parsers/run.sh [LANGUAGE]...
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
home=${TEXTMILL_PARSERS:-${XDG_CACHE_HOME:-$HOME/.cache}/textmill-parsers}
mkdir -p "$home"

# shellcheck source=tests/parsers/install.sh
source "$root/tests/parsers/install.sh"
install_debian lua5.1 lua5.2 lua5.3 lua5.4 luajit
install_corpora "$home"
install_styles "$home"
install_pages "$home"

if [[ ! -x $home/bin/naga ]]; then
  cargo install --quiet --debug --locked --root "$home" naga-cli@30.0.1
fi
if [[ ! -d $home/shaders ]]; then
  crates=$(mktemp -d)
  cargo init --quiet --vcs none --name shaders "$crates"
  cargo add --quiet --manifest-path "$crates/Cargo.toml" iced_wgpu@0.13 egui-wgpu@0.31
  cargo vendor --quiet --manifest-path "$crates/Cargo.toml" "$crates/vendor" >/dev/null
  mkdir "$crates/shaders"
  (cd "$crates/vendor" && find iced_wgpu egui-wgpu -name '*.wgsl' -exec cp --parents {} ../shaders \;)
  mv "$crates/shaders" "$home"
  rm -rf "$crates"
fi

cargo build --quiet --release --manifest-path "$root/Cargo.toml"
binary=${CARGO_TARGET_DIR:-$root/target}/release/textmill
python3 -B "$root/tests/parsers/compare.py" "$binary" "$home" "$@"
python3 -B "$root/tests/parsers/mangled.py" "$binary" "$home" "$@"
if [[ $# -eq 0 || " $* " == *" html "* ]]; then
  node "$root/tests/parsers/pages.mjs" "$binary" "$home/pages"
  "$home/pages/python/bin/python" -B "$root/tests/parsers/templates.py" "$binary"
fi
