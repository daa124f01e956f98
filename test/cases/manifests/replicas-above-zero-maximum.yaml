# replicas is clamped to maxReplicas.
apiVersion: v1
kind: Namespace
metadata: {name: replicas-above-zero-maximum}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: replicas-above-zero-maximum}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 2
    maxReplicas: 0
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
