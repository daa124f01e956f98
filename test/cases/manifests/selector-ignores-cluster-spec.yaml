# With a clusterSelector the rayClusterSpec is unused.
apiVersion: v1
kind: Namespace
metadata: {name: selector-ignores-cluster-spec}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: selector-ignores-cluster-spec}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: selector-ignores-cluster-spec}
spec:
  entrypoint: 'python train.py'
  clusterSelector: {ray.io/cluster: shared}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
