# The index names an image for the node that the registry has lost.
apiVersion: v1
kind: Namespace
metadata: {name: index-child-deleted}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: index-child-deleted}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:dangling}]}
