package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raygate/raygate/provider/internal/redact"
)

// flagValue is the value in an error that repeats a whole argument, such as -set=TOKEN=x with one dash.
var flagValue = regexp.MustCompile(`(?s)( -\S*?=).*`)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "raygate",
		Short: "Deny or repair Ray workloads that can never start",
		Long: `raygate looks for what will keep the pods of a RayCluster, RayJob, RayService or
RayCronJob from starting, alone or in an AppWrapper: in files, in a cluster, or
at admission through Gatekeeper. Scheduling and crashes show only once the pods
exist, in "raygate why".

Exit status: 0 clean, 1 findings at or above --fail-on, 2 could not run.`,
		Example: `  raygate check manifests/
  raygate fix -w --live job.yaml
  raygate audit -A
  raygate why rayjob/train`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	// kubectl runs a program of this name on the PATH as `kubectl raygate`.
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl raygate"}
	}
	root.SetVersionTemplate("raygate {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%s; see '%s --help'", flagValue.ReplaceAllString(err.Error(), "${1}"+redact.Hidden), cmd.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(),
		newFixCommand(),
		newAnswersCommand(),
		newAuditCommand(),
		newWhyCommand(),
		newServeCommand(),
		newDoctorCommand(),
		newVersionCommand(),
	)
	return root
}
