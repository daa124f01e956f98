# The operator may update no finalizers.
apiVersion: v1
kind: Namespace
metadata: {name: finalizer-none}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: finalizer-none}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
