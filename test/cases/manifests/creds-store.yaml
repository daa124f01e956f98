# A config that points at a credential store holds no login.
apiVersion: v1
kind: Namespace
metadata: {name: creds-store}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: creds-store}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {}}, "credsStore": "desktop"}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: creds-store}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: private.test/team/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
