# Counts words and lines side by side, and reports when both are known.
#   ./bobbin run examples/workflow/workflow.yaml --param top=3
name: license-report
params:
  top: 5
timeout: 10m
jobs:
  - name: check
    command: [grep, -q, Apache License, apache-license.txt]
    resources: &text [../wordcount/apache-license.txt]

  - name: words
    dependsOn: [check]
    command: [bash, words.sh, apache-license.txt, {param: top}]
    resources: [words.sh, ../wordcount/apache-license.txt]
    retries: 1

  - name: lines
    dependsOn: [check]
    command: [sh, -c, 'echo "count=$(wc -l <apache-license.txt)" >>"$BOBBIN_OUTPUTS_FILE"']
    resources: *text

  - name: report
    dependsOn: [words, lines]
    command: [printf, '%s words on %s lines. The commonest: %s\n', {output: words.count}, {output: lines.count}, {output: words.commonest}]
