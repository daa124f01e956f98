# One bad entry spoils the good one in the same secret.
apiVersion: v1
kind: Namespace
metadata: {name: undecodable-beside-good}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: undecodable-beside-good}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"other.test": {"auth": "not base64"}, "private.test": {"username": "alice", "password": "wonderland"}}}'
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: undecodable-beside-good}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
