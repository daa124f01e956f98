# The mirror answers only when told which registry it stands for.
apiVersion: v1
kind: Namespace
metadata: {name: mirror-needs-namespace}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mirror-needs-namespace}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: peered.test/open/ray:2.52.0}]}
