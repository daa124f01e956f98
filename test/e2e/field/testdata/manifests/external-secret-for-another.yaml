# Fails: the ExternalSecret has the secret's name, but another target.
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: regcred, namespace: ml}
spec: {target: {name: other}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: c, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec: {containers: [{name: ray, image: "private.test/team/ray:2.52.0"}], imagePullSecrets: [{name: regcred}]}
