# A RayCronJob's worker names a tag that does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: cronjob-worker-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: train, namespace: cronjob-worker-missing-tag}
spec:
  schedule: '@every 5s'
  jobTemplate:
    spec:
      entrypoint: 'python train.py'
      rayClusterSpec:
        headGroupSpec:
          template:
            spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
        workerGroupSpecs:
        - groupName: workers
          replicas: 1
          template:
            spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}]}
