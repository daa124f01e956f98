# A submitter template's public image replaces the head's private one.
apiVersion: v1
kind: Namespace
metadata: {name: job-public-submitter}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-public-submitter}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-public-submitter}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec: {containers: [{name: ray, image: public.test/open/ray:2.52.0}], restartPolicy: Never}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
