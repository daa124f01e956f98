# The manifest names a config that the registry has lost.
apiVersion: v1
kind: Namespace
metadata: {name: config-deleted}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: config-deleted}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:no-config}]}
