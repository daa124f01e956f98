# A digest was cut short.
apiVersion: v1
kind: Namespace
metadata: {name: name-short-digest}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: name-short-digest}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray@sha256:0123456789ab}]}
