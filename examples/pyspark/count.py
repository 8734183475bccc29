import sys

from primes import is_prime
from pyspark import SparkContext

limit = int(sys.argv[1])
with SparkContext() as spark:
    count = spark.range(limit, numSlices=4).filter(is_prime).count()
print(f"There are {count} primes below {limit}")
