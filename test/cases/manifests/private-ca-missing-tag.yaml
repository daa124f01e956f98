# A registry behind a private CA is really asked.
apiVersion: v1
kind: Namespace
metadata: {name: private-ca-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: private-ca-missing-tag}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: own-ca.test:5443/open/ray:9.9.9}]}
