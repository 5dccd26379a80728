#!/usr/bin/env bash
# Stands in for another system's C compiler and archiver. pest's stack probe has a few lines of C, which
# `cargo check` has compiled but never links.
for argument in "$@"; do
  [[ $argument != -out:* ]] || touch "${argument#-out:}"
done
