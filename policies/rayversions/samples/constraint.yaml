apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayVersions
metadata:
  name: ray-versions
spec:
  parameters:
    report: all
