# A submitter that KubeRay cannot build.
package lib.refusals

import data.lib.finding
import data.lib.review

# KubeRay uses its default only where there is no template at all.
findings contains finding.about_workload(workload, {
	"code": "submitter-empty",
	"severity": "error",
	"text": "submitterPodTemplate has no container, and KubeRay adds none, so the job is never submitted. Write its spec, or remove it.",
	"path": array.concat(workload.job_path, ["submitterPodTemplate"]),
}) if {
	some workload in review.all_workloads
	is_object(workload.job.submitterPodTemplate)
	some pod in workload.pods
	pod.role == "submitter"
	not pod.spec.containers[0]
}
