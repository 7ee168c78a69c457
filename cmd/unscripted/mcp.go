package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/assistant"
)

type mcpCommand struct {
	Browser browserFlags `embed:"" group:"Render"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
}

func (c *mcpCommand) Run(ctx context.Context, out console) error {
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
	return assistant.NewServer(a).Run(ctx, &mcp.StdioTransport{})
}
