# Nothing pins the platform, and no node has the image's.
apiVersion: v1
kind: Namespace
metadata: {name: platform-by-nodes}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-by-nodes}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0-aarch64}]}
