# Field names are read whatever their case.
apiVersion: v1
kind: Namespace
metadata: {name: fields-in-other-case}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: fields-in-other-case}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"Auths": {"private.test": {"Username": "alice", "Password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: fields-in-other-case}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
