# Your own application master, which hands the job's resources on to a worker. The nodes need a JDK, 11 or later.
name: yarn-master
kind: yarn
command: [{ref: java}, -Xmx256m, -cp, {ref: hadoopClasspath}, WorkerMaster.java]
resources:
  - WorkerMaster.java
  - worker.sh
  - ../wordcount/apache-license.txt
