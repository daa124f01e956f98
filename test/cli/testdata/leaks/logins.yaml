apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: logins
spec:
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          imagePullSecrets:
          - name: absent
          containers:
          - name: head
            image: alice:SECRET@private.test/team/ray:2.52.0
          - name: url
            image: https://alice:x/SECRET@private.test/team/ray
          - name: query
            image: private.test/team/ray?token=SECRET
