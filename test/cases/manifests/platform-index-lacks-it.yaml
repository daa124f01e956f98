# The index has no entry for the selected platform.
apiVersion: v1
kind: Namespace
metadata: {name: platform-index-lacks-it}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: platform-index-lacks-it}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:arm-only}], nodeSelector: {kubernetes.io/arch: amd64}}
