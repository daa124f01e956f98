# v1alpha1 is still served.
apiVersion: v1
kind: Namespace
metadata: {name: alpha-version-missing-tag}
---
apiVersion: ray.io/v1alpha1
kind: RayCluster
metadata: {name: train, namespace: alpha-version-missing-tag}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
    rayStartParams: {}
