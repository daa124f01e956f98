# KubeRay suspends only a job that shuts its cluster down.
apiVersion: v1
kind: Namespace
metadata: {name: suspended-without-shutdown}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: suspended-without-shutdown}
spec:
  entrypoint: python train.py
  suspend: true
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
