# The pod's own list keeps the account's undecodable secret away.
apiVersion: v1
kind: Namespace
metadata: {name: undecodable-hidden-by-pod}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: undecodable-hidden-by-pod}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: broken, namespace: undecodable-hidden-by-pod}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"other.test": {"auth": "not base64"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: undecodable-hidden-by-pod}
imagePullSecrets: [{name: broken}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: undecodable-hidden-by-pod}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
