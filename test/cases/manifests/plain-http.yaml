# The node and the configuration know that a registry speaks plain HTTP.
apiVersion: v1
kind: Namespace
metadata: {name: plain-http}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: plain-http}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: plain.test:5080/open/ray:2.52.0}]}
