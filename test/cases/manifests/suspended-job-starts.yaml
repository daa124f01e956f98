# A sound RayJob starts once released.
apiVersion: v1
kind: Namespace
metadata: {name: suspended-job-starts}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: suspended-job-starts}
spec:
  entrypoint: 'python train.py'
  suspend: true
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
    workerGroupSpecs:
    - groupName: workers
      replicas: 1
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
