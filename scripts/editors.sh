#!/bin/sh
# Installs the web editors that the tests drive, and bundles them into tests/editors/built.
set -eu
cd "$(dirname "$0")/../tests/editors"
if [ -f built/editors.js ] && [ -z "$(find editors.js package-lock.json -newer built/editors.js)" ]; then
    exit 0
fi
npm ci --ignore-scripts --no-audit --no-fund --loglevel error
node_modules/.bin/esbuild editors.js --bundle --minify --loader:.ttf=dataurl --log-level=error --outdir=built
rm -r node_modules
