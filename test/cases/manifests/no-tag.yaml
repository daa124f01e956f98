# No tag means latest, which this repository lacks.
apiVersion: v1
kind: Namespace
metadata: {name: no-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: no-tag}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray}]}
