# An empty clusterSelector selects nothing, so the rayClusterSpec counts.
apiVersion: v1
kind: Namespace
metadata: {name: selector-empty}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: selector-empty}
spec:
  entrypoint: 'python train.py'
  clusterSelector: {}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
