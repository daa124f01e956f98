# The two values that grant raygate rights. Both are the chart's defaults, so a new installation does not need this file.
# `helm upgrade --reuse-values` keeps the defaults of the chart that it replaces: add -f deploy/recommended.yaml to take these up.

events:
  # `kubectl describe rayjob` shows why a job is stuck. raygate may watch Ray objects, and write Events.
  enabled: true

rehearsal:
  # The API server dry-runs each workload's pods before it is admitted. raygate gets the right to create pods
  # and Jobs, once it has seen a policy at work that refuses every one.
  enabled: true
