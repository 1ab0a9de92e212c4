#!/usr/bin/env bash
# Makes the README's first picture. Takes the path of a trapline binary, or builds one.
set -euo pipefail

trapline=(cargo run --release --no-default-features --)
if (($#)); then trapline=("$(realpath "$1")"); fi
cd "$(dirname "$0")/.."
rm -f docs/images/tour.gif
"${trapline[@]}" render --test "a tour of the dungeon" --out docs/images/tour.gif
