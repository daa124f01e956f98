# The autoscaler has a pull policy of its own.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-image-never-pulled}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-image-never-pulled}
spec:
  autoscalerOptions: {image: preloaded.test/ray:2.52.0, imagePullPolicy: Never}
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
