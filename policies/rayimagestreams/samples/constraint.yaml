apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayImageStreams
metadata:
  name: ray-image-streams
spec:
  parameters:
    report: all
