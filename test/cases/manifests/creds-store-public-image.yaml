# An entry with no login in it pulls anonymously.
apiVersion: v1
kind: Namespace
metadata: {name: creds-store-public-image}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: creds-store-public-image}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"hub.test": {}}, "credsStore": "desktop"}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: creds-store-public-image}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: hub.test/open/ray:2.52.0, imagePullPolicy: Always}]
        imagePullSecrets: [{name: login}]
