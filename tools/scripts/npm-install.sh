#!/usr/bin/env bash
# npm-install.sh FOLDER: installs what FOLDER/package-lock.json pins, unless that is already done.
# Exits 77, a skip, if npm or the network is missing; under KKH_NO_SKIPS that is a failure.
set -euo pipefail
cd "$1"

cmp -s package-lock.json node_modules/.installed && exit 0
if npm ci --ignore-scripts --no-audit --no-fund --fetch-retries=1 --loglevel=error; then
    cp package-lock.json node_modules/.installed
    exit 0
fi
echo "npm could not install the tools of $1/package.json" >&2
[[ -n ${KKH_NO_SKIPS:-} ]] || exit 77
exit 1
