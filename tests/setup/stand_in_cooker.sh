#!/usr/bin/env bash
# Answers as `kkhuman cook DATA -o PACK --credits FILE [--commit H] [--expect SHA256]` does, so that
# data_sources.py can use tiny archives. The "pack" is a copy of base.obj, and the content is its hash.
set -euo pipefail

mesh=$2/3dobjs/base.obj
content=$(cmake -E sha256sum "$mesh" | cut -c 1-64)
if [[ $* == *--expect* && $* != *"--expect $content"* ]]; then
    echo "the content is $content, which is not what was expected" >&2
    exit 1
fi
cp "$mesh" "$4"
echo "{}" >"$6"
echo "content $content"
