#!/bin/sh
set -eu
echo "status=counting the words of $1" >>"$BOBBIN_STATUS_FILE"
tr -cs '[:alpha:]' '\n' <"$1" | tr '[:upper:]' '[:lower:]' | grep . | sort | uniq -c | sort -k1,1nr -k2 | head -n 10
