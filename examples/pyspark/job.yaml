# Counts the primes below a million on two executors, which import primes.py.
name: primes
kind: spark
file: count.py
pyFiles: [primes.py]
args: [1000000]
resources: [count.py, primes.py]
deployMode: client # so that what the driver prints is the job's output
numExecutors: 2
executorMemory: 512m
