# Only the node knows the mirror of a registry that cannot be reached.
apiVersion: v1
kind: Namespace
metadata: {name: mirror-undeclared}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mirror-undeclared}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: unreachable.test/open/ray:2.52.0}]}
