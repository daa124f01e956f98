# A group's name becomes part of its pods' names.
apiVersion: v1
kind: Namespace
metadata: {name: group-name-underscore}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: group-name-underscore}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
  workerGroupSpecs:
  - groupName: gpu_workers
    replicas: 1
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
