# shellcheck shell=bash
# Installs the programs that the checks, the benchmarks and the web build need.

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  as_root apt-get update -qq
  as_root apt-get install -y -qq "$@" >/dev/null
}

# Makes `cargo` that of Rust $1, with the targets that follow: conda-forge's if micromamba is here, or else rustup's.
install_rust() {
  local version=$1 target packages=()
  shift
  if command -v micromamba >/dev/null; then
    local home=${XDG_CACHE_HOME:-$HOME/.cache}/textmill-rust-$version
    for target in "$@"; do
      packages+=("rust-std-$target=$version")
    done
    [[ -d $home/lib/rustlib/$1 ]] ||
      micromamba create --quiet --yes --prefix "$home" --channel conda-forge "rust=$version" "${packages[@]}"
    export PATH=$home/bin:$PATH
  else
    rustup toolchain install "$version" --profile minimal
    export RUSTUP_TOOLCHAIN=$version
    rustup target add "$@"
  fi
}
