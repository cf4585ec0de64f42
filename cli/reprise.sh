#!/bin/sh
# The `reprise` command of an installation by npm, which reaches this file through a link.
root=$(dirname "$(readlink -f "$0")")/..
exec deno run --quiet --allow-all --config "$root/deno.json" "$root/cli/main.ts" "$@"
