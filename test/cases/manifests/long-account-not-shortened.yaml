# Without autoscaling a long account name stays whole.
apiVersion: v1
kind: Namespace
metadata: {name: long-account-not-shortened}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: long-account-not-shortened}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: nightly-fine-tuning-of-the-large-ranking-model-europe, namespace: long-account-not-shortened}
imagePullSecrets: [{name: login}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: long-account-not-shortened}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0}]
        serviceAccountName: nightly-fine-tuning-of-the-large-ranking-model-europe
