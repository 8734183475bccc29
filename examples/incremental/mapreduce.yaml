# Events per member over the last 30 days. ./run builds the jar, makes some days, and runs this twice.
name: sliding-count
inputs: [/path/to/events]
output: /path/to/counts
numDays: 30
canSubtract: true
job:
  kind: mapreduce
  jar: sliding-count.jar
  mainClass: SlidingCount
  args: [{plan: newInputs}, {plan: oldInputs}, {plan: previousOutput}, {plan: output}]
  conf: {mapreduce.job.reduces: {plan: reducers}}
  resources: [sliding-count.jar]
