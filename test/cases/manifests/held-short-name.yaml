# The node lists by its full name an image that the pod names in short.
apiVersion: v1
kind: Namespace
metadata: {name: held-short-name}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: held-short-name}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: ray:held}]}
