# The kubelet ignores identitytoken.
apiVersion: v1
kind: Namespace
metadata: {name: identity-token}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: identity-token}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hub.test": {"identitytoken": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: identity-token}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: hub.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
