package verify

import (
	"os"
	"strings"
	"testing"
)

func TestSignerProblemsAreInTheSignersWords(t *testing.T) {
	source, err := os.ReadFile("../../../../signer/verify.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range signerProblems {
		if !strings.Contains(string(source), problem.String()) {
			t.Errorf("package signer no longer says %q", problem)
		}
	}
}
