# Starts: the node pulls docker.io/library/python.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: c
  namespace: ml
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
        initContainers:
        - name: init
          image: python:3.11
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: python
  namespace: ml
spec: {}
status:
  dockerImageRepository: image-registry.openshift-image-registry.svc:5000/ml/python
  tags:
  - tag: mine
    items:
    - image: sha256:cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd
      dockerImageReference: image-registry.openshift-image-registry.svc:5000/ml/python@sha256:cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd
      created: '2026-01-01T00:00:00Z'
      generation: 1
