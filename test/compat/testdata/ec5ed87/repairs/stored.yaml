apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"ray.io/v1","kind":"RayCluster","metadata":{"annotations":{},"name":"secrets","namespace":"t-c6witt2j"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"other"}]}}},"workerGroupSpecs":[{"groupName":"small","replicas":1,"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"other"}]}}}]}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","from":["other"],"group":"","kind":"secrets","role":"head","to":["other","team"]},{"by":"RayImagePull","from":["other"],"group":"small","kind":"secrets","role":"worker","to":["other","team"]}],"revision":"","version":1}'
  creationTimestamp: "2026-12-31T18:14:07Z"
  generation: 1
  name: secrets
  namespace: t-c6witt2j
  resourceVersion: "430"
  uid: 416c4f5f-1b59-4c63-af41-95d2d986270f
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - image: private.test/team/ray:2.52.0
          name: ray
        imagePullSecrets:
        - name: other
        - name: team
  workerGroupSpecs:
  - groupName: small
    maxReplicas: 2147483647
    minReplicas: 0
    numOfHosts: 1
    priority: 0
    replicas: 1
    template:
      spec:
        containers:
        - image: private.test/team/ray:2.52.0
          name: ray
        imagePullSecrets:
        - name: other
        - name: team
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"ray.io/v1","kind":"RayJob","metadata":{"annotations":{},"name":"submitter","namespace":"t-c6witt2j"},"spec":{"entrypoint":"python train.py","rayClusterSpec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"eu.corp.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"job"}]}}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","group":"","image":"eu.corp.test/team/ray:2.52.0","kind":"submitter","role":"submitter","secret":"job"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-31T18:14:08Z"
  generation: 1
  name: submitter
  namespace: t-c6witt2j
  resourceVersion: "431"
  uid: 1eced95e-9f9e-4f9b-9d7e-5faab39a7d24
spec:
  backoffLimit: 0
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - image: eu.corp.test/team/ray:2.52.0
            name: ray
          imagePullSecrets:
          - name: job
  submissionMode: K8sJobMode
  submitterPodTemplate:
    spec:
      containers:
      - image: eu.corp.test/team/ray:2.52.0
        name: ray-job-submitter
        resources:
          limits:
            cpu: "1"
            memory: 1Gi
          requests:
            cpu: 500m
            memory: 200Mi
      imagePullSecrets:
      - name: job
      restartPolicy: Never
  ttlSecondsAfterFinished: 0
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"ray.io/v1","kind":"RayService","metadata":{"annotations":{},"name":"stream","namespace":"t-c6witt2j"},"spec":{"rayClusterConfig":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"ray-runtime:stable","name":"ray"}]}}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImageStreams","container":"ray","from":"ray-runtime:stable","group":"","kind":"image","role":"head","to":"public.test/open/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-31T18:14:08Z"
  generation: 1
  name: stream
  namespace: t-c6witt2j
  resourceVersion: "432"
  uid: 115f9f00-1ccb-4b41-bd35-74c1198de205
spec:
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          containers:
          - image: public.test/open/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
            name: ray
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"ray.io/v1","kind":"RayCluster","metadata":{"annotations":{},"name":"pinned","namespace":"t-c6witt2j"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}]}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","container":"ray","from":"private.test/team/ray:2.52.0","group":"","kind":"image","role":"head","to":"private.test/team/ray:2.52.0@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-31T18:14:19Z"
  generation: 1
  name: pinned
  namespace: t-c6witt2j
  resourceVersion: "444"
  uid: 32db9e6a-f45e-46cd-9083-236569023abc
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - image: private.test/team/ray:2.52.0@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
          name: ray
