# A RayCronJob's jobs get the default submitter too.
apiVersion: v1
kind: Namespace
metadata: {name: cronjob-submitter-no-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: cronjob-submitter-no-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: train, namespace: cronjob-submitter-no-secret}
spec:
  schedule: '@every 5s'
  jobTemplate:
    spec:
      entrypoint: 'python train.py'
      rayClusterSpec:
        headGroupSpec:
          template:
            spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
