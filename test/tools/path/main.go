// Command path prints where the named tools are, installing them if need be: go run ./test/tools/path helm
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/raygate/raygate/test/tools"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: path TOOL...")
		os.Exit(2)
	}
	for _, name := range os.Args[1:] {
		path, err := tools.Path(context.Background(), tools.Tool(name))
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		fmt.Println(path)
	}
}
