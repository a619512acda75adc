#!/usr/bin/env bash
# Lints the replay page's scripts, and checks their layout and their types. It needs Node.js 20 or later, with npm.
# With --write it also mends the layout.
set -euo pipefail
cd "$(dirname "$0")/../src/bin/gridbatch/replay/page"

npx --yes --package @biomejs/biome@2.6.11 biome check --error-on-warnings "$@"
npx --yes --package typescript@7.1.2 tsc --project jsconfig.json
