#!/bin/sh
grep -q "Apache License" apache-license.txt
