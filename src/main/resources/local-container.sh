# shellcheck shell=bash
# The embedded default's stand-in for a NodeManager. Runs as the leader of a new session, in the container's folder.
set -o noclobber
echo $$ 2>/dev/null >pid || exit 0 # a repeated launch
exec >/dev/null                    # tells the gateway that the pid is there
trap : TERM
bash controller.sh "$PWD"
status=$?
rm -rf work job.out job.err
echo $status >./exit
