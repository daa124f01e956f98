apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
imagePullSecrets:
- name: team
---
apiVersion: v1
kind: Secret
metadata:
  name: team
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths":{"private.test":{"username":"alice","password":"wonderland"}}}'
---
apiVersion: v1
kind: Secret
metadata:
  name: other
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: eyJhdXRocyI6e319
