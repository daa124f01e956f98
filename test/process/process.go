package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Patience bounds every wait for a component. It is long because a wait ends as soon as it can.
const Patience = 4 * time.Minute

// Process is a running program.
type Process struct {
	name  string
	group *Group
	cmd   *exec.Cmd
	done  chan struct{}
	err   error
}

// Start runs a program with env added to our environment. No two that run at once may share a name.
func (g *Group) Start(name, program string, args, env []string) (*Process, error) {
	wrapper, err := g.Wrap(name, program)
	if err != nil {
		return nil, err
	}
	p := &Process{name: name, group: g, cmd: exec.Command(wrapper, args...), done: make(chan struct{})}
	p.cmd.Env = append(os.Environ(), env...)
	// Ctrl-C then reaches us alone, and the janitor does the rest.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	go func() {
		p.err = p.cmd.Wait()
		_ = os.Remove(g.Path("pids", name)) // the id may be another program's soon
		close(p.done)
	}()
	return p, nil
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Log returns what the program has printed, in earlier runs under its name too.
func (p *Process) Log() string { return p.group.Log(p.name) }

// Ended is nil while the program runs, and then says how it ended.
func (p *Process) Ended() error {
	select {
	case <-p.done:
		return fmt.Errorf("%s ended (%s)", p.name, p.cmd.ProcessState)
	default:
		return nil
	}
}

// Kill ends the program at once.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended
	<-p.done
}

// Stop asks the program to end, and returns how it did.
func (p *Process) Stop() error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.done:
		return p.err
	case <-time.After(Patience):
		p.Kill()
		return fmt.Errorf("%s ignored SIGTERM", p.name)
	}
}

// Await polls like the package's Await, but gives up as soon as the program ends, and shows its log.
func (p *Process) Await(ctx context.Context, what string, check func() error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-p.done:
			cancel(p.Ended())
		case <-ctx.Done():
		}
	}()
	if err := Await(ctx, what, check); err != nil {
		return fmt.Errorf("%w\n%s", err, p.group.Tail(p.name))
	}
	return nil
}

// Await polls until check succeeds, for at most Patience, and otherwise returns its last error.
func Await(ctx context.Context, what string, check func() error) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	for pause := 50 * time.Millisecond; ; pause = min(pause*3/2, time.Second) {
		err := check()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w; last seen: %w", what, context.Cause(ctx), err)
		case <-time.After(pause):
		}
	}
}
