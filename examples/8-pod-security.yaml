# The namespace demands hardened pods. The head is one, but the submitter that KubeRay builds is not.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: secure}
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
              securityContext:
                runAsNonRoot: true
                runAsUser: 1000
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
