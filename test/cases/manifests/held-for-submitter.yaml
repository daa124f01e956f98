# The submitter does not get the head's policy Never, and finds the image on the node.
apiVersion: v1
kind: Namespace
metadata: {name: held-for-submitter}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: held-for-submitter}
spec:
  entrypoint: 'python train.py'
  rayClusterSpec:
    headGroupSpec:
      template:
        spec: {containers: [{name: ray, image: public.test/open/ray:held, imagePullPolicy: Never}]}
