package main

import (
	"github.com/spf13/cobra"

	"github.com/raygate/raygate/provider/internal/judge"
	"github.com/raygate/raygate/provider/internal/report"
)

func newCheckCommand() *cobra.Command {
	var flags judgeFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Judge the Ray objects in files, folders or standard input",
		Long: `Check gives the verdict that Gatekeeper would give on the Ray objects in files,
folders or standard input (-). The other objects in them, such as Secrets and
ServiceAccounts, are the cluster's state. What they lack is unknown.

Exit status: 0 clean, 1 findings at or above --fail-on, 2 some input could not be judged.`,
		Example: `  raygate check manifests/
  raygate check --live -n ml job.yaml
  helm template . | raygate check --no-registry -
  raygate check -o sarif manifests/ > raygate.sarif`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := withJudge(cmd, &flags, paths, func(j *judge.Judge) (*report.Report, error) { return j.Check(cmd.Context()) })
			if err != nil {
				return err
			}
			return output.finish(cmd.OutOrStdout(), result)
		},
	}
	flags.registerForFiles(cmd)
	output.register(cmd)
	return cmd
}
