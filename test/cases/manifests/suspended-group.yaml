# A suspended group has no pods.
apiVersion: v1
kind: Namespace
metadata: {name: suspended-group}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: suspended-group}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    suspend: true
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
