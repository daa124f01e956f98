# The registry has no such repository.
apiVersion: v1
kind: Namespace
metadata: {name: missing-repository}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: missing-repository}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/rya:2.52.0}]}
