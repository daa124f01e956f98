# The control plane puts this ConfigMap into every namespace.
apiVersion: v1
kind: Namespace
metadata: {name: volume-root-ca}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: volume-root-ca}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, configMap: {name: kube-root-ca.crt}}]
