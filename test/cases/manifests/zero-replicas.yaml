# A group with no replicas has no pods.
apiVersion: v1
kind: Namespace
metadata: {name: zero-replicas}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: zero-replicas}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 0
    template:
      spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
