# KubeRay creates the account of an autoscaling head.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-new-account}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-new-account}
spec:
  autoscalerOptions: {version: v2}
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
