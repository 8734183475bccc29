"""Stand-ins for two of Airflow's operators. Runs one try of the task in the DAG file that is its argument."""

import base64
import json
import os
import re
import runpy
import subprocess
import sys
import time
import urllib.request

CONTEXT = {
    "dag.dag_id": "nightly",
    "task.task_id": "etl",
    "run_id": "scheduled__2027-01-01T00:00:00+00:00",
    "ds": "2027-01-01",
}


def render(value):
    return json.loads(re.sub(r"\{\{ (\S+) \}\}", lambda name: CONTEXT[name[1]], json.dumps(value)))


def bash_operator(*, task_id, bash_command, env, append_env, cwd, skip_on_exit_code, retries):
    variables = {**(os.environ if append_env else {}), **render(env)}
    sys.exit(subprocess.call(["bash", "-c", render(bash_command)], env=variables, cwd=cwd))


def livy(path, body=None):
    login = base64.b64encode(f"{os.environ['USER']}:{os.environ['BOBBIN_TOKEN']}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
    data = body and json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(os.environ["BOBBIN_URL"] + path, data, headers)) as reply:
        return json.load(reply)


def livy_operator(*, task_id, file, args, executor_memory, polling_interval, conf, retries):
    batch = livy("/batches", render({"file": file, "args": args, "executorMemory": executor_memory, "conf": conf}))
    while (state := livy(f"/batches/{batch['id']}/state")["state"]) not in ("success", "dead", "killed", "error"):
        time.sleep(0.1)
    print(batch["id"])
    sys.exit(state != "success")


runpy.run_path(sys.argv[1], {"os": os, "BashOperator": bash_operator, "LivyOperator": livy_operator})
