# The values to install with: helm install raygate deploy/chart -f deploy/recommended.yaml ...
# They are not the chart's defaults, so that an upgrade changes nothing that you did not ask for.

constraints:
  # One template, RayGate, with two constraints, in place of five templates with ten. Admission is
  # faster, and `kubectl get constraints` is one table. Its audit also says why a workload is stuck,
  # and it warns of what a pod refers to and lacks. For those, raygate may read Ray objects, Jobs, pods,
  # Events, ConfigMaps and claims in every namespace.
  layout: combined

events:
  # `kubectl describe rayjob` shows why a job is stuck. raygate may also watch Ray objects, and write Events.
  enabled: true

rehearsal:
  # The API server dry-runs each workload's pods before it is admitted. raygate gets the right to create pods
  # and Jobs, behind a policy that refuses every one. Before Kubernetes 1.30, set this to false.
  enabled: true
