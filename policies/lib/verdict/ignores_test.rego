package lib.ignores_test

import data.fixture as f

judge(subject, world, parameters) := f.brief(found) if {
	scene := f.scene(f.create(subject), world, parameters)
	found := data.raygate.violation with input as scene with external_data as f.provider
}

of_cron_job(subject) := object.union(subject, {"metadata": {"labels": {"ray.io/cronjob-name": "nightly"}}})

broken(cron_job) := object.union(f.pulls({"outcome": "not-found"}), {"rayCronJob": cron_job})

waived := broken({"state": "present", "ignore": "pull-unauthorized, Image-Not-Found"})

severities(found) := {one.severity | some one in found}

test_a_cron_jobs_annotation_holds_for_its_job_and_that_jobs_cluster if {
	every subject in [f.job({}, {}), f.cluster({}, {})] {
		severities(judge(of_cron_job(subject), waived, {})) == {"warning"}
		severities(judge(subject, waived, {})) == {"error"}
	}
}

test_only_a_code_that_the_cron_job_names_is_lowered if {
	job := of_cron_job(f.job({}, {}))
	severities(judge(job, waived, {"allowIgnore": false})) == {"error"}
	every cron_job in [{"state": "present", "ignore": "version-skew"}, {"state": "present"}, {"state": "missing"}] {
		severities(judge(job, broken(cron_job), {})) == {"error"}
	}
}

# Leaves the first call unanswered, and would waive the error in a second.
only_cron_jobs(request) := f.provider({"keys": [key | some key in request.keys; json.unmarshal(key).lookup == "rayCronJob"]})

test_a_provider_that_gave_no_answer_is_not_asked_again if {
	world := {"rayCronJob": {"state": "present", "ignore": "provider-unavailable"}}
	scene := f.scene(f.create(of_cron_job(f.job({}, {}))), world, {"failClosed": true})
	f.brief(data.raygate.violation) == f.only("error", "provider-unavailable", "metadata") with input as scene
		with external_data as only_cron_jobs
}
