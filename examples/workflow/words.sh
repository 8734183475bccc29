#!/usr/bin/env bash
# words.sh FILE N: leaves the number of words, and the N commonest, for the jobs that depend on this one.
set -euo pipefail
tr -cs '[:alpha:]' '\n' <"$1" | tr '[:upper:]' '[:lower:]' | grep . >words
echo "progress=50%" >>"$BOBBIN_STATUS_FILE"
{
  echo "count=$(wc -l <words)"
  echo "commonest=$(sort words | uniq -c | sort -k1,1nr -k2 | awk -v n="$2" 'NR <= n { print $2 }' | paste -sd' ')"
} >>"$BOBBIN_OUTPUTS_FILE"
