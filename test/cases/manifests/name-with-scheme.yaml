# An image is not a URL.
apiVersion: v1
kind: Namespace
metadata: {name: name-with-scheme}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: name-with-scheme}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: https://public.test/open/ray:2.52.0}]}
