# HTTPMode starts no submitter, so its template is never pulled.
apiVersion: v1
kind: Namespace
metadata: {name: job-http-mode}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-http-mode}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-http-mode}
spec:
  entrypoint: 'python train.py'
  submissionMode: HTTPMode
  submitterPodTemplate:
    spec: {containers: [{name: ray, image: public.test/open/ray:9.9.9}], restartPolicy: Never}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
