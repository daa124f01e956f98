# The second group, of two hosts a replica, is the broken one.
apiVersion: v1
kind: Namespace
metadata: {name: second-group-multi-host}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: second-group-multi-host}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: cpu
    replicas: 1
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  - groupName: tpu
    replicas: 1
    numOfHosts: 2
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
