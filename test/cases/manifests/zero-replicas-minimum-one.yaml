# replicas is raised to minReplicas.
apiVersion: v1
kind: Namespace
metadata: {name: zero-replicas-minimum-one}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: zero-replicas-minimum-one}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 0
    minReplicas: 1
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
