# An empty autoscaler image overrides the head's.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-image-empty}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-image-empty}
spec:
  autoscalerOptions: {image: ''}
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
