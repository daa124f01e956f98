# The mounted Secret is absent and optional, and so is its item.
apiVersion: v1
kind: Namespace
metadata: {name: volume-optional}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: volume-optional}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, secret: {secretName: hub, optional: true, items: [{key: token, path: token}]}}]
