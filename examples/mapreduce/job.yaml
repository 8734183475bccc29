# Word count, from Hadoop's examples jar. ./run gathers the two files, and runs this on the embedded default.
# On a cluster, give the input and the output as cluster paths, and leave the text out of the resources.
kind: mapreduce
name: wordcount
jar: hadoop-mapreduce-examples.jar
mainClass: wordcount
args: [apache-license.txt, /path/to/counts]
resources:
  - hadoop-mapreduce-examples.jar
  - apache-license.txt
