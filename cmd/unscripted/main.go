// Unscripted tells a site's owner what AI engines can read on a page.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/actions"
)

// Exit codes.
const (
	exitGateFailed  = 1
	exitUsage       = 2
	exitNotAnalyzed = 3
	exitInterrupted = 130
)

type commands struct {
	Analyze   analyzeCommand   `cmd:"" help:"Report what AI engines can read and cite on a page, and what to fix."`
	Crawl     crawlCommand     `cmd:"" help:"Analyze a whole site, as a search crawler meets it."`
	Card      cardCommand      `cmd:"" help:"Show who stands behind a site: its company, certificate and registration."`
	Images    imagesCommand    `cmd:"" help:"Find the pictures that a site may have no right to use."`
	Replace   replaceCommand   `cmd:"" help:"Prepare a folder to upload, with a new picture in place of one that images found."`
	Shop      shopCommand      `cmd:"" help:"Check that your shop shows what buyers must be told, and find its broken links."`
	Report    reportCommand    `cmd:"" help:"Write a saved report in another format, without fetching."`
	Diff      diffCommand      `cmd:"" help:"Show what got better and worse between two saved reports. Exits 1 if anything got worse."`
	Robots    robotsCommand    `cmd:"" help:"Say whether a robots.txt lets a crawler read some URLs."`
	Verify    verifyCommand    `cmd:"" help:"Say whether a visitor is the crawler it claims to be: by its address, in an access log, or by its signature."`
	Ask       askCommand       `cmd:"" help:"Find the passages that match people's questions, and tell which engines cannot read them."`
	Keygen    keygenCommand    `cmd:"" help:"Write a new private signing key, and print its id."`
	Serve     serveCommand     `cmd:"" help:"Run the HTTP API and the web page, with workers."`
	Worker    workerCommand    `cmd:"" help:"Do the work that serve has queued in a shared database."`
	Import    importCommand    `cmd:"" help:"Add a list of domains to the service's catalogue of cards."`
	Forget    forgetCommand    `cmd:"" help:"Delete all that the service stores for an API key that has been removed."`
	MCP       mcpCommand       `cmd:"" name:"mcp" help:"Offer the analyzer to an AI assistant, over stdio."`
	Directory directoryCommand `cmd:"" help:"Write the key directory and the bot's page for a static host."`
	Doctor    doctorCommand    `cmd:"" help:"Check the browser, its sandbox, the key and the published directory."`
	Version   kong.VersionFlag `env:"-" help:"Print the version."`
}

// A console is what a command runs in.
type console struct {
	stdout, stderr io.Writer
	// inActions reports that GitHub Actions reads both streams for its commands.
	inActions bool
}

// say writes a message to stderr. It may quote a site, so it is defused first.
func (c console) say(message string) {
	for line := range strings.Lines(message) {
		line = report.Printable(strings.TrimSuffix(line, "\n"))
		if c.inActions {
			line = string(actions.Defuse([]byte(line)))
		}
		fmt.Fprintln(c.stderr, line)
	}
}

// An exit ends the program with its code. Any other error is one of usage or set-up.
type exit struct {
	code int
	// message is empty when the output has said it all.
	message string
}

func (e exit) Error() string { return e.message }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, os.Args[1:], console{os.Stdout, os.Stderr, os.Getenv("GITHUB_ACTIONS") == "true"})
	stop()
	os.Exit(code)
}

func run(ctx context.Context, args []string, out console) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	forgetEmptyVariables()
	answered := false // by --help or --version
	parser := kong.Must(&commands{},
		kong.Name("unscripted"),
		kong.Description("Tells you what AI engines can read on a page."),
		kong.DefaultEnvars("UNSCRIPTED"),
		kong.Vars{
			"version": analyzer.Version(), "timeout": analyzer.DefaultTimeout.String(), "engines": strings.Join(analyzer.EngineIDs(), ", "),
			"maxPages": fmt.Sprint(analyzer.DefaultMaxPages), "delay": analyzer.DefaultDelay.String(),
			"maxImagePages": fmt.Sprint(analyzer.MaxImagePages),
		},
		kong.Writers(out.stdout, out.stderr),
		kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(args)
	if answered {
		return 0
	}
	if err != nil {
		err = usageError(err)
	} else {
		err = refuseOverwrite(command)
	}
	if err == nil {
		err = command.Run(out)
	}
	if err == nil {
		return 0
	}
	end, ok := errors.AsType[exit](err)
	if ctx.Err() != nil {
		end = exit{exitInterrupted, "interrupted"}
	} else if !ok {
		end = exit{exitUsage, err.Error()}
	}
	if end.message != "" {
		out.say("unscripted: " + withoutSecrets(end.message))
	}
	return end.code
}

// forgetEmptyVariables treats an empty variable as unset, which is what it means in CI and Compose files.
func forgetEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "UNSCRIPTED_") && value == "" {
			_ = os.Unsetenv(name)
		}
	}
}
