apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"ray.io/v1","kind":"RayCluster","metadata":{"annotations":{},"name":"secrets","namespace":"t-rkmnzudp"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"other"}]}}},"workerGroupSpecs":[{"groupName":"small","replicas":1,"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"other"}]}}}]}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","from":["other"],"group":"","kind":"secrets","role":"head","to":["other","team"]},{"by":"RayImagePull","from":["other"],"group":"small","kind":"secrets","role":"worker","to":["other","team"]}],"revision":"","version":1}'
  creationTimestamp: "2026-12-26T09:00:19Z"
  generation: 1
  name: secrets
  namespace: t-rkmnzudp
  resourceVersion: "426"
  uid: bc29ece7-d7de-43a1-9708-8e3a64a95958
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
      {"apiVersion":"ray.io/v1","kind":"RayJob","metadata":{"annotations":{},"name":"submitter","namespace":"t-rkmnzudp"},"spec":{"entrypoint":"python train.py","rayClusterSpec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"eu.corp.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"job"}]}}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","group":"","image":"eu.corp.test/team/ray:2.52.0","kind":"submitter","role":"submitter","secret":"job"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-26T09:00:19Z"
  generation: 1
  name: submitter
  namespace: t-rkmnzudp
  resourceVersion: "427"
  uid: c2d394fc-c28c-4b61-812f-d3422822c470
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
      {"apiVersion":"ray.io/v1","kind":"RayService","metadata":{"annotations":{},"name":"stream","namespace":"t-rkmnzudp"},"spec":{"rayClusterConfig":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"ray-runtime:stable","name":"ray"}]}}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImageStreams","container":"ray","from":"ray-runtime:stable","group":"","kind":"image","role":"head","to":"public.test/open/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-26T09:00:19Z"
  generation: 1
  name: stream
  namespace: t-rkmnzudp
  resourceVersion: "428"
  uid: dbe8763f-1a0e-40f0-b9cf-24c6195f7268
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
      {"apiVersion":"ray.io/v1","kind":"RayCluster","metadata":{"annotations":{},"name":"pinned","namespace":"t-rkmnzudp"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}]}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","container":"ray","from":"private.test/team/ray:2.52.0","group":"","kind":"image","role":"head","to":"private.test/team/ray:2.52.0@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-26T09:00:20Z"
  generation: 1
  name: pinned
  namespace: t-rkmnzudp
  resourceVersion: "435"
  uid: 61287d8c-c806-4918-9c2e-5c99b3c9d55c
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - image: private.test/team/ray:2.52.0@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
          name: ray
