# The autoscaler raises a group that starts empty.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaled-from-zero}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaled-from-zero}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 0
    maxReplicas: 4
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
