# Beside a digest the tag is ignored. The suite puts in the real digest.
apiVersion: v1
kind: Namespace
metadata: {name: digest-beside-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: digest-beside-missing-tag}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:9.9.9@sha256:dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd
