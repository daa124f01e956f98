# A RayCronJob's pods all take the default account's secret.
apiVersion: v1
kind: Namespace
metadata: {name: cronjob-account-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: cronjob-account-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: cronjob-account-secret}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: train, namespace: cronjob-account-secret}
spec:
  schedule: '@every 5s'
  jobTemplate:
    spec:
      entrypoint: 'python train.py'
      rayClusterSpec:
        headGroupSpec:
          template:
            spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
