#!/usr/bin/env bash
# Installs the peers, on Debian or Ubuntu, and times textmill beside them. Needs Node.js, Python and g++.
# It prints two tables, and rewrites the chart in docs/.
#
#     benches/compare.sh [WORD]    only the races whose config or peer holds WORD; the chart then stays
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=${TEXTMILL_BENCHES:-${XDG_CACHE_HOME:-$HOME/.cache}/textmill-benches}
mkdir -p "$home"

# shellcheck source=tests/parsers/install.sh
source "$root/tests/parsers/install.sh"
install_debian minify libsimdjson-dev lua5.1
install_corpora "$home"
npm install --silent --legacy-peer-deps --prefix "$home" esbuild@0.28.2 luamin@1.0.4 oxc-minify@0.157.0 bulma@1.0.2 terser@5.44.0
if [[ ! -d $home/manual ]]; then
  (cd "$home" && apt-get download -qq "$(basename "$(readlink -f /usr/bin/python3)")-doc" && dpkg -x python3*-doc_*.deb manual)
fi
python3 -m venv "$home/python"
"$home/python/bin/pip" install --quiet rjsmin==1.3.0 rcssmin==1.2.2
g++ -O2 -std=c++17 -o "$home/special" "$root/benches/special.cpp"
g++ -O2 -std=c++17 -o "$home/simdjson" "$root/benches/simdjson.cpp" -lsimdjson

cargo build --quiet --release --manifest-path "$root/Cargo.toml"
"$root/web/build.sh" >/dev/null
python3 -B "$root/benches/race.py" "${CARGO_TARGET_DIR:-$root/target}/release/textmill" "$home" "$@"
(($# > 0)) || node "$root/benches/package.mjs" "$home"
