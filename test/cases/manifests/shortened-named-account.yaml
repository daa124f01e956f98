# An autoscaling head shortens even an account that it names.
apiVersion: v1
kind: Namespace
metadata: {name: shortened-named-account}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: nightly-fine-tuning-of-the-large-ranking-model-europe, namespace: shortened-named-account}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: shortened-named-account}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: public.test/open/ray:2.52.0}]
        serviceAccountName: nightly-fine-tuning-of-the-large-ranking-model-europe
