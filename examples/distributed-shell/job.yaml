# Hadoop's distributed shell master, as the cluster has it. It runs the file shellCommands in two more containers.
# That master wants two bytes of length before the command: printf '\0\10hostname' >shellCommands
name: distributed-shell
kind: yarn
command:
  - ref: java
  - -Xmx256m
  - -cp
  - ref: hadoopClasspath
  - org.apache.hadoop.yarn.applications.distributedshell.ApplicationMaster
  - --num_containers
  - 2
  - --container_memory
  - 128
resources:
  - shellCommands
