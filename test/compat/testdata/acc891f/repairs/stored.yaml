apiVersion: ray.io/v1
kind: RayCluster
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"ray.io/v1","kind":"RayCluster","metadata":{"annotations":{},"name":"secrets","namespace":"t-lfukzxrw"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"other"}]}}},"workerGroupSpecs":[{"groupName":"small","replicas":1,"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"other"}]}}}]}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","from":["other"],"group":"","kind":"secrets","role":"head","to":["other","team"]},{"by":"RayImagePull","from":["other"],"group":"small","kind":"secrets","role":"worker","to":["other","team"]}],"revision":"","version":1}'
  creationTimestamp: "2026-12-25T20:30:26Z"
  generation: 1
  name: secrets
  namespace: t-lfukzxrw
  resourceVersion: "424"
  uid: e6427547-29f6-47af-8281-81c4f98e70ba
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
      {"apiVersion":"ray.io/v1","kind":"RayJob","metadata":{"annotations":{},"name":"submitter","namespace":"t-lfukzxrw"},"spec":{"entrypoint":"python train.py","rayClusterSpec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"eu.corp.test/team/ray:2.52.0","name":"ray"}],"imagePullSecrets":[{"name":"job"}]}}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","group":"","image":"eu.corp.test/team/ray:2.52.0","kind":"submitter","role":"submitter","secret":"job"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-25T20:30:27Z"
  generation: 1
  name: submitter
  namespace: t-lfukzxrw
  resourceVersion: "425"
  uid: 37a6b9a7-b613-482c-b39d-e3e6367d646b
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
      {"apiVersion":"ray.io/v1","kind":"RayService","metadata":{"annotations":{},"name":"stream","namespace":"t-lfukzxrw"},"spec":{"rayClusterConfig":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"ray-runtime:stable","name":"ray"}]}}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImageStreams","container":"ray","from":"ray-runtime:stable","group":"","kind":"image","role":"head","to":"public.test/open/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-25T20:30:28Z"
  generation: 1
  name: stream
  namespace: t-lfukzxrw
  resourceVersion: "426"
  uid: 1afa9d28-b538-4849-8455-1bca5377e34f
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
      {"apiVersion":"ray.io/v1","kind":"RayCluster","metadata":{"annotations":{},"name":"pinned","namespace":"t-lfukzxrw"},"spec":{"headGroupSpec":{"template":{"spec":{"containers":[{"image":"private.test/team/ray:2.52.0","name":"ray"}]}}}}}
    raygate.io/repairs: '{"repairs":[{"by":"RayImagePull","container":"ray","from":"private.test/team/ray:2.52.0","group":"","kind":"image","role":"head","to":"private.test/team/ray:2.52.0@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669"}],"revision":"","version":1}'
  creationTimestamp: "2026-12-25T20:30:30Z"
  generation: 1
  name: pinned
  namespace: t-lfukzxrw
  resourceVersion: "433"
  uid: ab4fad56-1fd6-4290-935d-718751dc1e5f
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - image: private.test/team/ray:2.52.0@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
          name: ray
