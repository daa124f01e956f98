package lib.kinds

import data.lib.kuberay

# METADATA
# custom:
#   kind: RayJob
#   group: ray.io
#   versions: [v1, v1alpha1]
#   resource: rayjobs
#   order: 2
#   mutators:
#   - {name: rayjob, job: spec}
workload("RayJob", ray, at) := kuberay.job_workload(ray, at, ["spec"], ["rayjobs"])

finished("RayJob", ray) if ray.status.jobDeploymentStatus in {"Complete", "Failed", "ValidationFailed"}

# jobDeploymentStatus says Running as soon as the submitter's Job exists, so only Ray's own status counts.
ready("RayJob", ray) if ray.status.jobStatus in {"RUNNING", "SUCCEEDED", "FAILED", "STOPPED"}

ready("RayJob", ray) if ray.status.jobDeploymentStatus == "Waiting"
