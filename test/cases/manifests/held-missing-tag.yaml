# The node holds a tag that the registry lacks.
apiVersion: v1
kind: Namespace
metadata: {name: held-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: held-missing-tag}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:held}]}
