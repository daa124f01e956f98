apiVersion: constraints.gatekeeper.sh/v1beta1
kind: RayImagePull
metadata:
  name: ray-image-pull
spec:
  parameters:
    report: all
