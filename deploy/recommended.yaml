# The values to install with: helm install raygate deploy/chart -f deploy/recommended.yaml ...
# They are not the chart's defaults, so that an upgrade changes nothing that you did not ask for.

constraints:
  # One template, RayGate, with two constraints, in place of five templates with ten. Admission is
  # faster, and `kubectl get constraints` is one table. Its audit also says why a workload is stuck,
  # for which raygate may read Ray objects, Jobs, pods and Events in every namespace.
  layout: combined

events:
  # `kubectl describe rayjob` shows why a job is stuck. raygate may also watch Ray objects, and write Events.
  enabled: true
