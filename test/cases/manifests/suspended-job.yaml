# A suspended RayJob fails once released.
apiVersion: v1
kind: Namespace
metadata: {name: suspended-job}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: suspended-job}
spec:
  entrypoint: 'python train.py'
  suspend: true
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
