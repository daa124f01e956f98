# An extended resource needs a limit.
apiVersion: v1
kind: Namespace
metadata: {name: gpu-request-only}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: gpu-request-only}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          resources: {requests: {nvidia.com/gpu: 1}}
