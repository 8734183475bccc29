"""Writes what the driver and an executor's worker were given to the file that REPORT names."""

import json
import os
import sys

from pyspark import SparkContext


def surroundings(_):
    import of_py_files
    import of_python_env

    return {
        "modules": [of_py_files.NAME, of_python_env.NAME],
        "env": [value for name, value in sorted(os.environ.items()) if name.startswith("V_")],
        "container": os.environ["CONTAINER_ID"],
    }


with SparkContext() as spark:
    report = {
        "args": sys.argv[1:],
        "password": spark.getConf().get("spark.myapp.pin"),
        "driver": surroundings(None),
        "worker": spark.parallelize([1], 1).map(surroundings).first(),
    }
with open(os.environ["REPORT"], "w") as out:
    json.dump(report, out)
print("reported")
