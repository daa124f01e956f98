# containerd 2 does not pull Docker's first manifest format.
apiVersion: v1
kind: Namespace
metadata: {name: schema-1}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: schema-1}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:schema1}]}
