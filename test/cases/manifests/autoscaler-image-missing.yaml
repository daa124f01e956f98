# The autoscaler's own image is pulled.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-image-missing}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-image-missing}
spec:
  autoscalerOptions: {image: public.test/open/ray:9.9.9}
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
