# A worker group's account does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: worker-account-missing}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: worker-account-missing}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}], serviceAccountName: trainer}
