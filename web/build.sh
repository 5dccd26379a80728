#!/usr/bin/env bash
# Builds the package into dist/, and the playground into site/.
set -euo pipefail
cd "$(dirname "$0")"

# shellcheck source=.ci/install.sh
source ../.ci/install.sh
[[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] || install_rust 1.96 wasm32-unknown-unknown
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/../target}/web

rm -rf dist
mkdir -p dist/assets
# Builds the module for one kind of engine, with the options of cargo that follow.
build_module() {
  RUSTFLAGS="-C target-feature=+simd128 --remap-path-prefix=$HOME=~" \
    cargo build --locked --package textmill-bindings --profile web --target wasm32-unknown-unknown "${@:2}"
  cargo run --locked --package textmill-bindgen --example bindgen -- \
    "$CARGO_TARGET_DIR/wasm32-unknown-unknown/web/textmill_bindings.wasm" dist "$1"
  mv "dist/$1_bg.wasm" "dist/assets/$1.wasm"
}
build_module keypad
build_module minifier --features minifier
cp ../configs/models/LICENSE-* ../LICENSE-* dist/

[[ node_modules -nt package-lock.json ]] || npm ci --no-audit --no-fund
npx tsc --project src
node list-assets.js
# The types for starting the module are no user's concern, and would need the DOM's.
sed -i.whole '/^export type InitInput/,$d' dist/keypad.d.ts
rm dist/keypad.d.ts.whole dist/minifier.d.ts dist/*.wasm.d.ts
npx vite build playground
