package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// An Authenticity is the answer to whether a visitor is who it claims to be.
type Authenticity string

// The answers.
const (
	Genuine  Authenticity = "verified"
	Impostor Authenticity = "impostor"
	// Undecided is the answer whenever there is no proof either way.
	Undecided Authenticity = "unknown"
)

// A Proof is an answer and what it rests on.
type Proof struct {
	Answer   Authenticity `json:"answer"`
	Evidence []string     `json:"evidence"`
}

// A Visitor is the report on one address or one signed request.
type Visitor struct {
	SchemaVersion int       `json:"schema_version"`
	Version       string    `json:"version"`
	Kind          string    `json:"kind"`
	AnalyzedAt    time.Time `json:"analyzed_at"`
	// Address is empty for a request.
	Address string `json:"address,omitempty"`
	// Claim is a crawler's token, or the owner of the key directory that a request names.
	Claim string `json:"claim"`
	Proof
	Signature *VisitorSignature `json:"signature,omitempty"`
	// Caveats say what the answer does not prove.
	Caveats []string `json:"caveats"`
	Worded
}

// A VisitorSignature is what a request's Web Bot Auth signature says of itself.
type VisitorSignature struct {
	// Directory is where the keys were read.
	Directory string    `json:"directory"`
	KeyID     string    `json:"key_id"`
	Host      string    `json:"host"`
	Covers    []string  `json:"covers"`
	Created   time.Time `json:"created"`
	Expires   time.Time `json:"expires"`
	// Expired is as of the time of arrival if that was given, and else as of the check.
	Expired bool `json:"expired"`
}

func (v *Visitor) outline(words message.Printer) write.Outline {
	o := write.Outline{Name: words.Say(message.New("verify.visitor", "Visitor")), At: v.AnalyzedAt, Meaning: v.sentences(words)}
	o.Subject = cmp.Or(v.Address, words.Say(message.New("verify.request", "A request")))
	headline, tone := v.headline()
	o.Headline, o.Tone = words.Say(headline.Text("claim", words.Of(v.Claim))), tone
	for _, caveat := range v.Caveats {
		o.Caveats = append(o.Caveats, words.Sentence(words.Of(caveat)))
	}
	if s := v.Signature; s != nil {
		subject := message.New("verify.request-to", "A request to {host}").Text("host", s.Host)
		if s.Host == "" {
			subject = message.New("verify.request-to-unnamed", "A request to an unnamed host")
		}
		o.Subject, o.Tables = words.Say(subject), []write.Table{s.table(words)}
	}
	o.Sheet.Head = []string{"visitor", "claim", "answer", "evidence", "caveats"}
	o.Sheet.Add(o.Subject, v.Claim, string(v.Answer), o.Meaning, strings.Join(o.Caveats, " "))
	return o
}

// headline takes the claim.
func (v *Visitor) headline() (message.Message, write.Tone) {
	switch {
	case v.Answer == Genuine && v.Address == "":
		return message.New("verify.is-signed", "Verified: signed by {claim}"), ""
	case v.Answer == Genuine:
		return message.New("verify.is-real", "Verified: this is {claim}"), ""
	case v.Answer == Impostor:
		return message.New("verify.is-impostor", "Impostor: this is not {claim}"), write.Critical
	case v.Claim == "":
		return message.New("verify.is-anyone", "Unknown: this may or may not be who it says"), write.Warning
	}
	return message.New("verify.is-unknown", "Unknown: this may or may not be {claim}"), write.Warning
}

func (s *VisitorSignature) table(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.signature", "Signature")), Brief: true,
		Head: []string{words.Say(message.New("verify.part", "Part")), words.Say(message.New("verify.value", "Value"))},
	}
	period := message.New("verify.period", "{from} to {to} UTC").Text("from", s.Created.Format(time.DateTime)).
		Text("to", s.Expires.Format(time.DateTime))
	t.Add(words.Say(message.New("verify.key", "Key")), s.KeyID)
	t.Add(words.Say(message.New("verify.keys-from", "Keys from")), cmp.Or(s.Directory, words.Say(message.New("verify.nowhere", "nowhere"))))
	t.Add(words.Say(message.New("verify.covers", "Covers")), strings.Join(s.Covers, ", "))
	t.Add(words.Say(message.New("verify.valid", "Valid")), words.Say(period))
	return t
}

func (p Proof) sentences(words message.Printer) string {
	sentences := make([]string, len(p.Evidence))
	for i, evidence := range p.Evidence {
		sentences[i] = words.Sentence(words.Of(evidence))
	}
	return words.Say(message.Sentences(message.Each(sentences)...))
}
