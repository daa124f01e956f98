# Its pods are sound, so it is admitted. The namespace's quota has no room for the head.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: batch}
spec:
  entrypoint: python train.py
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: ray
              image: public.test/open/ray:2.52.0
              resources:
                limits: {cpu: 8}
