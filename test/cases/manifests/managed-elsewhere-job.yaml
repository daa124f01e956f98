# A RayJob that MultiKueue manages creates nothing here.
apiVersion: v1
kind: Namespace
metadata: {name: managed-elsewhere-job}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: managed-elsewhere-job}
spec:
  entrypoint: 'python train.py'
  managedBy: kueue.x-k8s.io/multikueue
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: private.test/team/ray:2.52.0}]}
