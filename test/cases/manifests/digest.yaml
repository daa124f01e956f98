# An image is named by digest alone. The suite puts in the real one.
apiVersion: v1
kind: Namespace
metadata: {name: digest}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: digest}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray@sha256:dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd
