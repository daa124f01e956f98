# The API server refuses a pod whose image ends in a space.
apiVersion: v1
kind: Namespace
metadata: {name: name-trailing-space}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: name-trailing-space}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: 'public.test/open/ray:2.52.0 '}]}
