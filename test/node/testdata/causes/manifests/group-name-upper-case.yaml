# KubeRay puts a pod's name in lower case.
apiVersion: v1
kind: Namespace
metadata: {name: group-name-upper-case}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: group-name-upper-case}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
  workerGroupSpecs:
  - groupName: GPU-Workers
    replicas: 1
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
