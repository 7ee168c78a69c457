package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/actions"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
)

type gateFlags struct {
	Gates        string      `input:"" placeholder:"FILE" help:"A TOML file of gates by path. The flags here count for every page, unless a gate with paths sets another value."`
	FailUnder    *int        `placeholder:"N" help:"Fail if the score is under N, if there is none, or if the render was partial."`
	AllowPartial bool        `help:"Let a partial render pass --fail-under, although its score is only an upper bound. A crawl that did not read every page then passes too."`
	Expect       []string    `sep:"none" placeholder:"TEXT" help:"Fail unless the served HTML has this text. Repeatable."`
	Require      []string    `placeholder:"ENGINE" help:"Fail unless this engine is eligible: ${engines}. Repeatable."`
	Findings     findingGate `embed:""`
}

// A findingGate takes any id to ignore, since only a page's are listed.
// One that is mistyped fails safe, and the failure shows its spelling.
type findingGate struct {
	FailOn *report.Severity `enum:"critical,warning,info" placeholder:"SEVERITY" help:"Fail on a finding this grave or graver: critical, warning or info."`
	Ignore []string         `placeholder:"FINDING" help:"A finding's id that --fail-on passes over. Repeatable."`
}

func (g findingGate) apply(findings []report.Finding) []gate.Problem {
	return gate.Settings{FailOn: g.FailOn, Ignore: g.Ignore}.JudgeFindings(findings)
}

func (g gateFlags) check() error {
	if g.FailUnder != nil && (*g.FailUnder < 0 || *g.FailUnder > 100) {
		return errors.New("--fail-under must be from 0 to 100")
	}
	return errors.Join(allAmong("--require", g.Require, analyzer.EngineIDs()), analyzer.Options{Expect: g.Expect}.Check())
}

func allAmong(flag string, given, known []string) error {
	for _, id := range given {
		if !gate.Names(known, id) {
			return fmt.Errorf("%s %q is none of %s", flag, id, strings.Join(known, ", "))
		}
	}
	return nil
}

// load reads the gates file, if there is one, and joins the flags to it.
func (g gateFlags) load(output *outputFlags, out console) (gate.Set, error) {
	flags := gate.Settings{FailUnder: g.FailUnder, FailOn: g.Findings.FailOn, Require: g.Require, Ignore: g.Findings.Ignore, Expect: g.Expect}
	if g.AllowPartial {
		flags.AllowPartial = new(true)
	}
	if g.Gates == "" {
		return gate.New(flags, nil), nil
	}
	file, err := gate.Read(g.Gates, g.Gates)
	if mistake, ok := errors.AsType[gate.Mistake](err); ok {
		output.annotate(actions.Error, "Mistake in the gates file", gate.Problem{Text: mistake.Text, Source: mistake.Place}, out)
	}
	return gate.New(flags, file), err
}

// conclude tells of the patterns that match no page, and fails if a gate did.
func (o *outputFlags) conclude(result gate.Result, out console) error {
	for _, pattern := range result.Unmatched {
		out.say(gate.Mistake{Place: pattern.Source, Text: pattern.Text}.Error())
		o.annotate(actions.Warning, "Gate without a page", pattern, out)
	}
	return o.failGates(result.Failures, out)
}

// failGates returns nil if there is no failure.
func (o *outputFlags) failGates(failures []gate.Problem, out console) error {
	const mostNamed = 10 // which is also as many errors as GitHub shows of one step
	if len(failures) == 0 {
		return nil
	}
	var lines []string
	for _, failure := range failures[:min(len(failures), mostNamed)] {
		o.annotate(actions.Error, "Gate failed", failure, out)
		line := failure.String()
		if failure.Source.File != "" {
			line += " (see " + failure.Source.String() + ")"
		}
		lines = append(lines, report.Printable(line))
	}
	if len(failures) > mostNamed {
		lines = append(lines, fmt.Sprintf("and %d more", len(failures)-mostNamed))
	}
	return exit{exitGateFailed, strings.Join(lines, "\n")}
}

// annotate does nothing outside GitHub Actions. The runner reads both streams, so a report that a program may read keeps its own.
func (o *outputFlags) annotate(level actions.Level, title string, problem gate.Problem, out console) {
	if !out.inActions {
		return
	}
	stream := out.stdout
	if o.toStdout() && o.format() != report.Text || strings.HasPrefix(o.Output, "/dev/") {
		stream = out.stderr
	}
	problem.Source.File = actions.InRepository(problem.Source.File, o.build)
	_, _ = io.WriteString(stream, actions.Annotation(level, problem.Source, title, withoutSecrets(problem.String())))
}
