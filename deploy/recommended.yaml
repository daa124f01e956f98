# The values to install with: helm install raygate deploy/chart -f deploy/recommended.yaml ...
# They are not the chart's defaults, so that an upgrade changes nothing that you did not ask for.

constraints:
  # One template, RayGate, with two constraints, in place of five templates with ten. Admission is
  # faster, and `kubectl get constraints` is one table. It grants raygate no further right.
  layout: combined
