#!/usr/bin/env bash
# Checks that `cargo install --git URL` works with no package named.
set -euo pipefail
cd "$(dirname "$0")/.."

# The tests have compiled the dependencies here already.
target=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(realpath -m "$target/from-git")
rm -rf "$scratch"

# Cargo installs a commit, so the files as they are now go into a repository of their own.
git init --quiet --bare "$scratch/textmill.git"
snapshot() {
  git --git-dir "$scratch/textmill.git" --work-tree . -c user.name=ci -c user.email= -c commit.gpgSign=false "$@"
}
snapshot add --all
snapshot commit --quiet --message snapshot

cargo install --quiet --debug --locked --git "file://$scratch/textmill.git" --root "$scratch" --target-dir "$target"
[[ $(ls "$scratch/bin") == textmill ]]
[[ $(echo '[ 1 ]' | "$scratch/bin/textmill" run json) == '[1]' ]]
[[ $(echo 43556 | "$scratch/bin/textmill" run phone) == hello ]]
