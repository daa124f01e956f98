# One source of a projected volume is absent.
apiVersion: v1
kind: Namespace
metadata: {name: projected-secret-absent}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: projected-secret-absent}
data: {level: debug}
binaryData: {weights: AAEC}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: projected-secret-absent}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, projected: {sources: [{configMap: {name: settings}}, {secret: {name: hub}}]}}]
