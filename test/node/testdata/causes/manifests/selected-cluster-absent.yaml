# The job selects a cluster that does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: selected-cluster-absent}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: train
  namespace: selected-cluster-absent
spec:
  entrypoint: python train.py
  clusterSelector: {ray.io/cluster: shared}
