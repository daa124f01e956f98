# Its image can be pulled, so it is admitted. The cluster has no such PriorityClass.
apiVersion: v1
kind: Namespace
metadata: {name: batch}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: batch}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          priorityClassName: training
          containers:
            - name: ray
              image: public.test/open/ray:2.52.0
