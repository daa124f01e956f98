# A submitter template brings its own secret.
apiVersion: v1
kind: Namespace
metadata: {name: job-submitter-own-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-submitter-own-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-submitter-own-secret}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec:
      containers: [{name: ray, image: private.test/team/tools:2.52.0}]
      imagePullSecrets: [{name: login}]
      restartPolicy: Never
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
