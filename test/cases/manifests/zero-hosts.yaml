# replicas is multiplied by numOfHosts.
apiVersion: v1
kind: Namespace
metadata: {name: zero-hosts}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: zero-hosts}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    numOfHosts: 0
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
