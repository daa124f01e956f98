# Neither the mirror nor its source has the tag.
apiVersion: v1
kind: Namespace
metadata: {name: mirror-lacks-it}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mirror-lacks-it}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: mirrored.test/open/ray:9.9.9}]}
