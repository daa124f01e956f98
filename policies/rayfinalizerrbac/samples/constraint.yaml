apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayFinalizerRBAC
metadata:
  name: ray-finalizer-rbac
spec:
  parameters:
    report: all
