# The same count as mapreduce.yaml, from the plan's file instead of placeholders.
name: sliding-count
inputs: [/path/to/events]
output: /path/to/counts
numDays: 30
canSubtract: true
job:
  kind: spark
  file: sliding_count.py
  files: [bobbin-plan.json]
  resources: [sliding_count.py]
  numExecutors: 1
