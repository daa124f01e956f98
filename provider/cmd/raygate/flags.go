package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/raygate/raygate/provider/internal/cli/judge"
	"github.com/raygate/raygate/provider/internal/cli/report"
	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/kinds"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// judgeFlags are those of every command that judges objects.
type judgeFlags struct {
	live, complete, noRegistry, noRehearsal, dockerLogin, byName bool
	namespace, constraints, config                               string
	kube                                                         kubeFlags
	platform                                                     config.Platform
	read                                                         manifest.Options
	kinds, ignored, severities, variables                        []string
	timeout                                                      time.Duration

	// clients is set by connect, under --live.
	clients *cluster.Clients
}

// registerAccess adds the flags that say how to reach the cluster and the registries.
func (f *judgeFlags) registerAccess(cmd *cobra.Command, namespaceUsage string, timeout time.Duration) {
	flags := cmd.Flags()
	flags.StringVarP(&f.namespace, "namespace", "n", "", namespaceUsage)
	flags.BoolVar(&f.noRegistry, "no-registry", false, "ask no registry")
	flags.StringVar(&f.config, "config", "", "raygate's configuration `FILE`")
	f.kube.register(flags)
	flags.DurationVar(&f.timeout, "timeout", timeout, "how long one lookup may take before it counts as unknown, and a template of your own before it fails")
}

func (f *judgeFlags) register(cmd *cobra.Command, namespaceUsage string) {
	f.registerAccess(cmd, namespaceUsage, 30*time.Second)
	flags := cmd.Flags()
	flags.BoolVar(&f.dockerLogin, "docker-login", false, "use your docker login to learn whether a private image exists")
	flags.Var(single{&f.constraints}, "constraints", "use the constraints in this file or folder (`PATH`), not the built-in ones")
	flags.StringSliceVar(&f.kinds, "kinds", nil, fmt.Sprintf("the `KINDS` to judge, of %s; KubeRay's are added if you name none of them (default: %s)",
		strings.Join(kinds.All().Names(), ", "), strings.Join(kinds.Default().Names(), ",")))
	choiceFlag(cmd, &f.platform, "platform", "", "the kind of cluster (default: detected)", config.PlatformKubernetes, config.PlatformOpenShift, config.PlatformAuto)
}

// registerForFiles is register for the commands that take paths.
func (f *judgeFlags) registerForFiles(cmd *cobra.Command) {
	f.register(cmd, "the `NAME` given to objects with no namespace (default: the kubeconfig's with --live, else default)")
	cmd.Flags().BoolVar(&f.live, "live", false, "lay the files over the kubeconfig's cluster")
	cmd.Flags().BoolVar(&f.noRehearsal, "no-rehearsal", false, "with --live, make no dry runs of the pods")
	cmd.Flags().BoolVar(&f.complete, "assume-complete", false, "take what the files lack as missing, not as unknown")
	cmd.Flags().StringArrayVar(&f.read.Exclude, "exclude", nil, "leave out the files and folders that match this `GLOB` (repeatable)")
	cmd.Args = func(cmd *cobra.Command, paths []string) error {
		if all := slices.Concat(paths, f.read.Kustomizations); len(all) == 0 || slices.Contains(all, "") {
			return fmt.Errorf("name files or folders, or - for standard input; see '%s --help'", cmd.CommandPath())
		}
		return nil
	}
}

func (f *judgeFlags) validate() error {
	switch {
	case f.live && f.complete:
		return errors.New("--live and --assume-complete exclude each other: with --live the cluster says what exists")
	case !f.live && f.kube != kubeFlags{}:
		return errors.New("--kubeconfig and --context need --live")
	case f.timeout <= 0:
		return errors.New("--timeout must be above zero")
	case f.namespace != "" && len(validation.IsDNS1123Label(f.namespace)) > 0:
		return fmt.Errorf("-n %q is not a namespace's name: use lower-case letters, digits and dashes", f.namespace)
	}
	return nil
}

// prepare checks the flags, connects if there is a cluster, and returns the configuration.
func (f *judgeFlags) prepare() (settings config.Config, err error) {
	if err := f.validate(); err != nil {
		return settings, err
	}
	setGCPercent(quickGC)
	silenceClientLog()

	settings, err = config.Load(f.config)
	if err != nil {
		return settings, err
	}
	settings.Platform = cmp.Or(f.platform, settings.Platform)
	settings.Login.Docker = settings.Login.Docker || f.dockerLogin
	settings.Deadline.Duration = f.timeout
	if f.live {
		err = f.connect()
	}
	f.namespace = cmp.Or(f.namespace, "default")
	return settings, err
}

// withJudge runs work with progress on standard error, which is clear again when it returns.
func withJudge[T any](cmd *cobra.Command, f *judgeFlags, paths []string, work func(*judge.Judge) (T, error)) (result T, err error) {
	options := judge.Options{
		Paths: paths, Read: f.read, Complete: f.complete, NoRegistry: f.noRegistry, NoRehearsal: f.noRehearsal, Constraints: f.constraints, ByName: f.byName,
	}
	options.Severities, err = f.parseSeverities()
	if err != nil {
		return result, err
	}
	options.Read.Set, err = parsePairs("--set", "NAME=value", f.variables)
	if err != nil {
		return result, err
	}
	if names := items(f.kinds); len(names) > 0 {
		options.Kinds, err = kinds.Select(names)
		if err != nil {
			return result, fmt.Errorf("--kinds: %w", err)
		}
	}
	options.Config, err = f.prepare()
	if err != nil {
		return result, err
	}
	options.Live, options.Read.Stdin, options.Read.Namespace = f.clients, cmd.InOrStdin(), f.namespace
	options.Progress = report.StartProgress(cmd.ErrOrStderr(), isTerminal(cmd.ErrOrStderr()))
	defer options.Progress.Stop()

	stopEasing := easeGC(roomToRead)
	j, err := judge.New(cmd.Context(), options)
	stopEasing()
	if err != nil {
		return result, err
	}
	defer j.Close()
	defer easeGC(roomToJudge)()
	return work(j)
}

// connect fails if the cluster is out of reach, which would otherwise make every fact unknown and pass.
func (f *judgeFlags) connect() error {
	to, err := f.kube.connect(f.timeout)
	if err != nil {
		return err
	}
	if _, err := to.Discovery.ServerVersion(); err != nil {
		return fmt.Errorf("cannot use the cluster at %s: %w", to.host, err)
	}
	f.clients, f.namespace = to.Clients, cmp.Or(f.namespace, to.namespace)
	return nil
}
