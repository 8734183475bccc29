# shellcheck shell=bash
# Starts Bobbin's controller in its container: bash controller.sh LOG_DIR
# Only the operator's settings and generated names reach this script, never a user's text.
set -f
export BOBBIN_CONTROLLER_LOG_DIR=$1
exec >>"$1/stderr" 2>&1

java=$(type -P -- "$BOBBIN_CONTROLLER_JAVA")
if [[ ! -x $java ]]; then
  echo "There is no Java at '$BOBBIN_CONTROLLER_JAVA' on $HOSTNAME. Set bobbin.cluster.java on the gateway."
  exit 127
fi
mkfifo stdout.pipe stderr.pipe || exit

# Java encodes arguments and file names by locale. The job gets the node's own setting back.
[[ -v LC_ALL ]] && export BOBBIN_CONTROLLER_NODE_LC_ALL=$LC_ALL
export LC_ALL=C.UTF-8

# Stock YARN kills a container at 2.1 times its size in virtual memory, so every reservation is capped.
export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}
options=(-Xms48m -Xmx96m -Xss512k -XX:CompressedClassSpaceSize=64m -XX:ReservedCodeCacheSize=32m
  -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Dfile.encoding=UTF-8)

exec "$java" "${options[@]}" -cp "bobbin-controller.jar:$BOBBIN_CONTROLLER_HADOOP_CLASSPATH" dev.bobbin.controller.Controller
