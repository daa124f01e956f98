# A declared mirror holds what its source lacks.
apiVersion: v1
kind: Namespace
metadata: {name: mirror-has-it}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mirror-has-it}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: mirrored.test/open/ray:2.52.0}]}
