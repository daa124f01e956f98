# The history collector's image does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: collector-missing-tag}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: collector-missing-tag}
spec:
  historyServerOptions:
    collectorOptions:
      image: public.test/open/ray:9.9.9
      env: [{name: STORAGE_BACKEND, value: gcs}, {name: GCS_BUCKET, value: history}]
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
