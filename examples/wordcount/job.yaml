# The ten most frequent words of the Apache License 2.0 (text: The Apache Software Foundation).
name: wordcount
kind: command
command: [sh, count.sh, apache-license.txt]
resources:
  - count.sh
  - apache-license.txt
