package report

import (
	"cmp"
	"fmt"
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
	o := write.Outline{Name: "Visitor", Subject: cmp.Or(v.Address, "A request"), At: v.AnalyzedAt}
	switch {
	case v.Answer == Genuine && v.Address == "":
		o.Headline = "Verified: signed by " + v.Claim
	case v.Answer == Genuine:
		o.Headline = "Verified: this is " + v.Claim
	case v.Answer == Impostor:
		o.Headline, o.Tone = "Impostor: this is not "+v.Claim, write.Critical
	default:
		o.Headline, o.Tone = "Unknown: this may or may not be "+cmp.Or(v.Claim, "who it says"), write.Warning
	}
	o.Meaning = v.sentences()
	for _, caveat := range v.Caveats {
		o.Caveats = append(o.Caveats, sentence(caveat))
	}
	if s := v.Signature; s != nil {
		o.Subject = "A request to " + cmp.Or(s.Host, "an unnamed host")
		t := write.Table{Title: "Signature", Head: []string{"Part", "Value"}, Brief: true}
		t.Add("Key", s.KeyID)
		t.Add("Keys from", cmp.Or(s.Directory, "nowhere"))
		t.Add("Covers", strings.Join(s.Covers, ", "))
		t.Add("Valid", fmt.Sprintf("%s to %s UTC", s.Created.Format(time.DateTime), s.Expires.Format(time.DateTime)))
		o.Tables = []write.Table{t}
	}
	o.Sheet.Head = []string{"visitor", "claim", "answer", "evidence", "caveats"}
	o.Sheet.Add(o.Subject, v.Claim, string(v.Answer), o.Meaning, strings.Join(o.Caveats, " "))
	return o
}

func (p Proof) sentences() string {
	sentences := make([]string, len(p.Evidence))
	for i, evidence := range p.Evidence {
		sentences[i] = sentence(evidence)
	}
	return strings.Join(sentences, " ")
}
