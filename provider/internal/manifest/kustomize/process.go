package kustomize

import (
	"encoding/gob"
	"errors"
	"os"
	"os/exec"
)

// process is a second run of this program, which only renders. kustomize cannot be interrupted, can grow an object
// without reading anything, prints values to standard error, and exits on some errors. None of that reaches the caller from there.
type process struct {
	command  *exec.Cmd
	requests *gob.Encoder
	results  *gob.Decoder
}

func (p *process) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(self)
	// With no PATH, kustomize cannot find git, whatever form of address would make it clone.
	command.Env = []string{rendererVariable + "=1"}
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return err
	}
	*p = process{command: command, requests: gob.NewEncoder(in), results: gob.NewDecoder(out)}
	return nil
}

func (p *process) stop() {
	if p.command != nil {
		_ = p.command.Process.Kill() // It may have ended by itself.
		_ = p.command.Wait()
		p.command = nil
	}
}

func (p *process) render(request Request) Result {
	if p.command == nil {
		if err := p.start(); err != nil {
			return failed(request.Folder, "raygate could not start its renderer: "+err.Error())
		}
	}
	var answer reply
	if p.requests.Encode(request) != nil || p.results.Decode(&answer) != nil {
		answer = reply{Result: failed(request.Folder, "kustomize crashed on it, or passed this machine's limit on memory. "+askKustomize), IsLast: true}
	}
	if answer.IsLast {
		p.stop()
	}
	return answer.Result
}

func failed(file, cause string) Result {
	return Result{Failure: &Problem{File: file, Cause: cause, Mistake: true}}
}
