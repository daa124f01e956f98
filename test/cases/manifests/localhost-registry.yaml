# localhost is the node.
apiVersion: v1
kind: Namespace
metadata: {name: localhost-registry}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: localhost-registry}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: localhost:5080/open/ray:2.52.0}]}
