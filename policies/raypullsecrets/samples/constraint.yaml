apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayPullSecrets
metadata:
  name: ray-pull-secrets
spec:
  parameters:
    report: all
