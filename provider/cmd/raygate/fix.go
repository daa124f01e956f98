package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/raygate/raygate/provider/internal/cli/fix"
	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/manifest"
)

func newFixCommand() *cobra.Command {
	flags := judgeFlags{read: manifest.Options{KeepText: true}}
	var output outputFlags
	var write, diff bool
	cmd := &cobra.Command{
		Use:   "fix PATH...",
		Short: "Repair the Ray objects in files",
		Long: `Fix makes the repairs that have one right answer, and keeps comments, order,
quoting and indentation. It prints the repaired files, and on standard error a
report of the repairs and of what they leave. With -w alone the report goes to
standard output.

A repair must be seen to work, so it needs the Secrets or ImageStreams concerned:
in the files, or through --live. --by-name needs neither: it gives a pod the
secrets that another pod lists for the same registry.

Exit status: 0 clean, 1 findings remain, 2 some input could not be judged or written.`,
		Example: `  raygate fix --live --diff manifests/
  raygate fix --live -w manifests/
  helm template . | raygate fix --live - | kubectl apply -f -`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if write && slices.Contains(paths, manifest.Stdin) {
				return errors.New("-w cannot rewrite standard input; leave it out to print the result")
			}
			plan, err := withJudge(cmd, &flags, paths, func(j *judge.Judge) (*fix.Plan, error) { return fix.New(cmd.Context(), j) })
			if err != nil {
				return err
			}
			out, reportTo := cmd.OutOrStdout(), cmd.ErrOrStderr()
			switch {
			case diff:
				err = plan.Diff(out, isTerminal(out))
			case write:
				reportTo = out
			default:
				err = plan.Print(out)
			}
			if err != nil {
				return err
			}
			if write {
				plan.Write()
			}
			return output.finish(reportTo, plan.Report(write))
		},
	}
	flags.registerForFiles(cmd)
	flags.registerSeverities(cmd)
	output.register(cmd)
	cmd.Flags().BoolVarP(&write, "write", "w", false, "rewrite the files")
	cmd.Flags().BoolVar(&flags.byName, "by-name", false, "also hand on secrets that cannot be read, by their names")
	cmd.Flags().BoolVar(&diff, "diff", false, "print a unified diff, not the files")
	return cmd
}
