# Workers get the collector too, and need a secret for it.
apiVersion: v1
kind: Namespace
metadata: {name: collector-worker-no-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: collector-worker-no-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: collector-worker-no-secret}
spec:
  historyServerOptions:
    collectorOptions:
      image: private.test/team/tools:2.52.0
      env: [{name: STORAGE_BACKEND, value: gcs}, {name: GCS_BUCKET, value: history}]
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}], imagePullSecrets: [{name: login}]}
  workerGroupSpecs:
  - groupName: workers
    replicas: 1
    template:
      spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}]}
