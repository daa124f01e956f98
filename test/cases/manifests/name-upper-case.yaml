# A repository has no upper case.
apiVersion: v1
kind: Namespace
metadata: {name: name-upper-case}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: name-upper-case}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/Open/ray:2.52.0}]}
