#!/usr/bin/env bash
# Sets up a contest on llama.cpp for x86-64: a baseline with one vector kernel turned off, and two patches.
set -euo pipefail
if (($# != 3)); then
  echo "usage: $0 LLAMA_CPP_SOURCE MODEL_Q8_0.gguf NEW_FOLDER" >&2
  exit 2
fi
mkdir "$3"
cp "$(dirname "$0")/campaign.yaml" "$3"
ln -s "$(realpath "$2")" "$3/model.gguf"
cp -R "$1" "$3/source"
cd "$3/source"
rm -rf .git build

kernel=ggml/src/ggml-cpu/arch/x86/quants.c
sed -i '/^void ggml_vec_dot_q8_0_q8_0(/a\    ggml_vec_dot_q8_0_q8_0_generic(n, s, bs, vx, bx, vy, by, nrc); return;' $kernel
git init --quiet
git add --all --force
git -c user.name=Paceproof -c user.email= commit --quiet --message 'Turn the Q8_0 vector kernel off'

save() {
  git diff >"../$1"
  [[ -s ../$1 ]] || { echo "This llama.cpp has changed where $1 edits it." >&2; exit 1; }
  git checkout --quiet .
}
sed -i '/ggml_vec_dot_q8_0_q8_0_generic(n, s, bs, vx, bx, vy, by, nrc); return;/d' $kernel
save vector-kernel.patch
sed -i '/for (int il = 0; il < n_layer; ++il) {/a\        if (il % 4 == 2 && il < n_layer - 1) continue;' src/models/llama.cpp
save skip-layers.patch
