# A submitter template gets none of the head's secrets.
apiVersion: v1
kind: Namespace
metadata: {name: job-submitter-template-no-secret}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: job-submitter-template-no-secret}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {"private.test": {"username": "alice", "password": "wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: job-submitter-template-no-secret}
spec:
  entrypoint: 'python train.py'
  submitterPodTemplate:
    spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], restartPolicy: Never}
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}], imagePullSecrets: [{name: login}]}
