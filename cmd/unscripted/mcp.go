package main

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/assistant"
	"github.com/unscripted-project/unscripted/cmd/internal/ownsites"
)

type mcpCommand struct {
	Root    string   `type:"existingdir" placeholder:"DIR" help:"The project's folder. An assistant may read builds and reports under it, and no other files."`
	OwnSite []string `placeholder:"ORIGIN" help:"A site of your own, such as localhost:3000, which is then read as with --owner. Repeatable."`

	Browser browserFlags `embed:"" group:"Render"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
}

func (c *mcpCommand) Run(ctx context.Context, out console) error {
	own, err := ownsites.Parse(c.OwnSite)
	if err != nil {
		return fmt.Errorf("--own-site: %w", err)
	}
	config, err := configure(c.Bot, c.Network)
	if err != nil {
		return err
	}
	if err := c.Browser.attach(&config, c.Bot, 1, out.say); err != nil {
		return err
	}
	defer config.Pool.Close()
	a, err := analyzer.New(config)
	if err != nil {
		return err
	}
	return assistant.NewServer(a, assistant.Access{Root: c.Root, OwnSites: own}).Run(ctx, &mcp.StdioTransport{})
}
