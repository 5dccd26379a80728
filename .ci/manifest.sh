#!/usr/bin/env bash
# Checks what Cargo.toml claims: the oldest Rust, on Linux, Windows and macOS, and a package that fits crates.io.
set -euo pipefail
cd "$(dirname "$0")/.."

# shellcheck source=.ci/install.sh
source .ci/install.sh
oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
other_systems=(x86_64-pc-windows-msvc x86_64-apple-darwin)
install_rust "$oldest" "${other_systems[@]}"
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/oldest

# The package is what users get, so that is what is compiled.
cargo package --quiet --locked --allow-dirty --no-verify
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
crate=$CARGO_TARGET_DIR/package/textmill-$version.crate
size=$(wc -c <"$crate")
if ((size >= 10000000)) || tar -tf "$crate" | grep '^[^/]*/web/'; then
  echo "the package has $size bytes, and must have under 10 MB and nothing of web/" >&2
  exit 1
fi
unpacked=$(mktemp -d)
trap 'rm -r "$unpacked"' EXIT
tar -xf "$crate" -C "$unpacked" --strip-components 1

check() {
  RUSTFLAGS='-D warnings' cargo check --locked --manifest-path "$unpacked/Cargo.toml" "$@"
}
check
for target in "${other_systems[@]}"; do
  TARGET_CC=$PWD/.ci/no-c-compiler.sh TARGET_AR=$PWD/.ci/no-c-compiler.sh check --target "$target"
done
