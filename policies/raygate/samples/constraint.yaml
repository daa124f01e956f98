apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayGate
metadata:
  name: raygate
spec:
  parameters:
    report: all
