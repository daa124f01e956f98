# A plain-HTTP registry is really asked.
apiVersion: v1
kind: Namespace
metadata: {name: plain-http-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: plain-http-missing-tag}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: plain.test:5080/open/ray:9.9.9}]}
