package verify

import (
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// signerProblems are the errors of package signer, word for word. That package speaks only English, and needs nothing of this one.
var signerProblems = []message.Message{
	message.New("verify.signer-unlisted-key", "the key directory does not list the key"),
	message.New("verify.signer-unsigned", "the request is not signed: it needs both Signature and Signature-Input"),
	message.New("verify.signer-no-tag", "the request has no signature with tag=\"web-bot-auth\""),
	message.New("verify.signer-no-parameters", "the signature lacks a usable keyid, created or expires"),
	message.New("verify.signer-host-uncovered", "the signature does not cover the host, so it could have been copied from any site"),
	message.New("verify.signer-agent-uncovered", "the signature does not cover Signature-Agent, so anyone could have written that"),
	message.New("verify.signer-agent-parameters",
		"its Signature-Agent has parameters, which may give the address another meaning, and so must be ignored"),
	message.New("verify.signer-no-host", "the signature covers the host, and the request has no Host"),
	message.New("verify.signer-no-first-line", "the signature covers the method or the path, so the request's first line is needed too"),
	message.New("verify.signer-no-key-list", "the key directory is not a JSON list of keys"),
	message.New("verify.signer-other-key", "the key is not an Ed25519 key, and only those can be checked"),
	message.New("verify.signer-example-key", "the key is the example of RFC 9421, with which anyone can sign"),
	message.New("verify.signer-expired-key", "the key had expired when the request was signed"),
	message.New("verify.signer-other-keys", "the key is not among the directory's Ed25519 keys, and only those can be checked"),
}

// signerProblem leaves an error that quotes the request's syntax in English, inside a sentence that says what it means.
func signerProblem(err error) message.Message {
	for _, known := range signerProblems {
		if known.String() == err.Error() {
			return known
		}
	}
	return message.New("verify.signer-other", "the signature cannot be checked: {detail}").Text("detail", err.Error())
}
