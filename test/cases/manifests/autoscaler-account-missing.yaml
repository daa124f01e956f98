# KubeRay does not create an account that the head names.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-account-missing}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-account-missing}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}], serviceAccountName: trainer}
