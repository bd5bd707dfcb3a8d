// Caliber takes a TypeScript core to watchOS and Wear OS, and proves that it
// behaves there as it does on Node. This program offers the Mage targets to
// teams without Go.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/caliber/caliber/internal/pipeline"
	"github.com/caliber/caliber/internal/report"
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

type flags struct {
	Dir     string           `short:"C" placeholder:"DIR" help:"Run as if started in DIR."`
	JSON    bool             `help:"Print the report as JSON."`
	NoCache bool             `help:"Run every step again."`
	Verbose bool             `short:"v" help:"Say why each step ran."`
	Version kong.VersionFlag `help:"Print the version."`
}

// A command is a target's name and help, and its own flags and arguments as a
// pointer to a struct with kong's tags.
type command struct {
	name, group, help string
	args              interface{ target() pipeline.Target }
}

// plain is the args of a target that takes none.
type plain struct{ run pipeline.Target }

func (p *plain) target() pipeline.Target { return p.run }

func commands() []command {
	return slices.Concat(watchCommands(), targetCommands(), movementCommands(), releaseCommands(), toolCommands())
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	all := commands()
	options := []kong.Option{
		kong.Name("caliber"),
		kong.Description("Take a TypeScript core to watchOS and Wear OS, and prove that it behaves there as on Node.\n\n" +
			"Exit status: 0 all passed, 1 a check failed, 2 could not run."),
		kong.Writers(stdout, stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{"version": "caliber " + report.Version()},
	}
	for _, c := range all {
		options = append(options, kong.DynamicCommand(c.name, c.help, c.group, c.args))
	}
	var f flags
	parser := kong.Must(&f, options...)
	parsed, err := parser.Parse(args)
	if err == nil && f.Dir != "" {
		err = os.Chdir(f.Dir)
	}
	if err != nil {
		fmt.Fprintf(stderr, "caliber: %v\nRun caliber --help for the targets.\n", err)
		return 2
	}

	chosen := all[slices.IndexFunc(all, func(c command) bool { return c.name == parsed.Selected().Name })]
	return chosen.args.target().Run(context.Background(), pipeline.Options{
		Dir: ".", Stdin: stdin, Stdout: stdout, Stderr: stderr, JSON: f.JSON, NoCache: f.NoCache, Verbose: f.Verbose,
	})
}
