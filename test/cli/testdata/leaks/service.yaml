apiVersion: ray.io/v1
kind: RayService
metadata: {name: serve, annotations: {ray.io/initializing-timeout: SECRET}}
spec:
  serveConfigV2: |
    applications:
    - runtime_env: {env_vars: {TOKEN: SECRET}}
  rayClusterConfig:
    headGroupSpec:
      template:
        spec:
          imagePullSecrets: [{name: absent}]
          containers:
          - {name: head, image: public.test/team/ray:9.9.9, env: [{name: TOKEN, value: SECRET}]}
