# KubeRay finds an account with the full name, so never creates the shortened one.
apiVersion: v1
kind: Namespace
metadata: {name: shortened-cluster-account-unmade}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: nightly-fine-tuning-of-the-large-ranking-model-europe, namespace: shortened-cluster-account-unmade}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: nightly-fine-tuning-of-the-large-ranking-model-europe, namespace: shortened-cluster-account-unmade}
spec:
  enableInTreeAutoscaling: true
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
