# What `raygate why` must say of each file in causes/. One with no entry starts.
claim-absent:
  code: pod-unschedulable
  field: spec.rayClusterConfig.headGroupSpec.template.spec.volumes[0]
  says: 'persistentvolumeclaim "models" not found'
command-absent:
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[1].image
  says: 'no such file'
default-limit-below-request:
  code: pod-refused
  field: spec.workerGroupSpecs[0].template.spec.containers[0].resources.requests
  says: 'cpu limit of 50m'
env-secret-absent:
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[0].env[0]
  says: 'secret "train" not found'
group-zero-hosts:
  code: group-without-hosts
  field: spec.workerGroupSpecs[0].numOfHosts
  says: 'workers'
head-ends:
  code: head-recreated
  field: spec.headGroupSpec.template.spec
  says: 'exit code 3'
job-name-too-long:
  code: spec-rejected
  field: metadata.name
  says: '47 characters'
mount-without-volume:
  code: pod-refused
  field: spec.headGroupSpec.template.spec.containers[0].volumeMounts[0].name
  says: 'Not found: "models"'
no-node-has-label:
  code: pod-unschedulable
  field: spec.headGroupSpec.template.spec.nodeSelector
  says: 'affinity/selector'
non-root-image-user-name:
  code: container-misconfigured
  field: spec.headGroupSpec.template.spec.containers[0].securityContext
  says: 'non-numeric user'
operator-cannot-list-roles:
  says: 'only the KubeRay operator''s log can tell'
priority-class-absent:
  code: pod-refused
  field: spec.headGroupSpec.template.spec.priorityClassName
  says: 'no PriorityClass'
quota-below-head:
  code: pod-refused
  field: spec.headGroupSpec.template.spec.containers[0].resources
  says: 'exceeded quota'
replicas-contradict:
  code: spec-rejected
  field: spec
  says: 'minReplicas'
request-above-limit:
  code: pod-refused
  field: spec.headGroupSpec.template.spec.containers[0].resources.requests
  says: 'less than or equal'
restricted-submitter:
  code: pod-refused
  field: spec.submitterPodTemplate
  says: 'KubeRay builds this pod itself'
selected-cluster-absent:
  code: cluster-missing
  field: spec.clusterSelector
  says: 'shared'
side-loaded-forgotten:
  code: pull-failed
  field: spec.headGroupSpec.template.spec.containers[0].image
  says: 'pull policy of Never'
sidecar-crashes:
  code: container-crashing
  field: spec.headGroupSpec.template.spec.containers[1]
  says: 'exit code 3'
submitter-no-restart-policy:
  code: pod-refused
  field: spec.submitterPodTemplate.spec.restartPolicy
  says: 'restartPolicy'
volume-secret-absent:
  code: mount-failed
  field: spec.headGroupSpec.template.spec.volumes[0]
  says: 'secret "cluster-ca" not found'
webhook-mirror-lacks-image:
  code: pull-failed
  field: spec.headGroupSpec.template.spec.containers[0].image
  says: 'a webhook changed it'
