# A tag that exists does not save a digest that does not.
apiVersion: v1
kind: Namespace
metadata: {name: digest-missing}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: digest-missing}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
