# Only the provider can tell that the image's name is invalid, and it asks no registry to do so.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: raygate-doctor-canary
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
          - name: ray-head
            image: raygate.invalid/Canary:doctor
