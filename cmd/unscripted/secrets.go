package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// secretPatterns find the forms that secrets take. The first group of each is what stays.
var secretPatterns = []string{
	`(\\*"d\\*"\s*:\s*\\*")[\w=+/-]+`,                                          // the private part of a JSON Web Key
	`(-----BEGIN [A-Z ]*PRIVATE KEY-----)[\s\S]*`,                              // a key in PEM form
	`(\w://)(?:[^\s/":]*:[^\s"]*|[^\s/"]+)@`,                                   // a URL's user and password
	`(?i)((?:password|passwd|pwd|secret|token|api_?key)=)(?:'[^']*'|[^\s&"]+)`, // a parameter
	`(\b(?:Bearer|Basic) )[^\s"]+`,                                             // a header's value
	`(\b(?:sk-|whsec_))[\w=+/-]{8,}`,                                           // OpenAI's keys, and our webhooks'
}

// withoutSecrets is the last guard of an error, for a secret that was put in a setting which is not meant for one.
func withoutSecrets(message string) string {
	for _, pattern := range secretPatterns {
		message = regexp.MustCompile(pattern).ReplaceAllString(message, "${1}[hidden]")
	}
	return message
}

// secretFlags take values that no error may repeat.
var secretFlags = []string{"--api-key", "--header", "--database", "--proxy", "--key", "--other-key", "--review-url"}

// usageError words an error of the command line's parser, which quotes the value that it stumbled on.
func usageError(err error) error {
	message := err.Error()
	if strings.HasPrefix(message, "unexpected argument") && !strings.Contains(message, "did you mean") {
		// It is often the rest of a header or a password.
		return errors.New("there is an unexpected argument; put a value that has spaces in quotes (see --help)")
	}
	for _, flag := range secretFlags {
		if strings.HasPrefix(message, flag+":") {
			return fmt.Errorf("%s needs a value; write one that begins with a hyphen as %[1]s=VALUE (see --help)", flag)
		}
	}
	return fmt.Errorf("%w (see --help)", err)
}
