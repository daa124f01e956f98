# The tag is a Helm chart.
apiVersion: v1
kind: Namespace
metadata: {name: helm-chart}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: helm-chart}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:chart}]}
