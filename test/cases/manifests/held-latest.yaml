# The tag latest defaults to Always.
apiVersion: v1
kind: Namespace
metadata: {name: held-latest}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: held-latest}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/tools:latest}]}
