package main

import (
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/public"
	"github.com/unscripted-project/unscripted/signer"
)

// faceFlags add to what site owners are told of the bot.
type faceFlags struct {
	Contact  string   `placeholder:"ADDRESS" help:"The e-mail address or URL at which site owners reach you."`
	OtherKey []string `placeholder:"FILE" help:"Also publish this key, the one before or after --key, while keys are being changed."`
}

func (f faceFlags) describe(config analyzer.Config) (public.Bot, error) {
	a, err := analyzer.New(config)
	if err != nil {
		return public.Bot{}, err
	}
	bot := public.Bot{
		UserAgent: a.Bot().UserAgent, Contact: strings.TrimPrefix(strings.TrimSpace(f.Contact), "mailto:"), Keys: []*signer.Key{config.Key},
	}
	if address, err := mail.ParseAddress(bot.Contact); err == nil {
		bot.Contact = address.Address
	} else if bot.Contact != "" && !strings.HasPrefix(bot.Contact, "https://") {
		return bot, errors.New("--contact must be an e-mail address or an https URL")
	}
	if config.PublicURL != "" {
		address, _, _ := analyzer.Locate(config.PublicURL) // New has checked it
		u, _ := url.Parse(address)
		bot.URL = u.Scheme + "://" + u.Host
	}
	for _, name := range f.OtherKey {
		key, err := readKey(name)
		if err != nil {
			return bot, err
		}
		if key.ID() != config.Key.ID() {
			bot.Keys = append(bot.Keys, key)
		}
	}
	return bot, nil
}

type directoryCommand struct {
	Folder   string        `arg:"" help:"Where to write the files. It is made if need be."`
	ValidFor time.Duration `default:"2160h" help:"How long the directory's signatures last."`
	Review   bool          `help:"Say on the bot's page that shop audits are run with --review."`

	Bot  botFlags  `embed:"" group:"Identity"`
	Face faceFlags `embed:"" group:"Identity"`
}

func (c *directoryCommand) Run(out console) error {
	if c.Bot.PublicURL == "" {
		return errors.New("give --public-url, the origin that will serve the files, and the --key to publish")
	}
	if c.ValidFor < 24*time.Hour {
		return errors.New("--valid-for must be 24h or more, to outlast caches")
	}
	config, err := configure(c.Bot, networkFlags{})
	if err != nil {
		return err
	}
	bot, err := c.Face.describe(config)
	if err != nil {
		return err
	}
	bot.UsesModel = c.Review
	if err := bot.WriteSite(c.Folder, c.ValidFor); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.stdout, "Wrote %s. Publish it at %s, with the headers in _headers, and write it again before %s.\n",
		c.Folder, bot.URL, time.Now().Add(c.ValidFor).Format(time.DateOnly))
	return err
}
