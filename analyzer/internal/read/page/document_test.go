package page

import (
	"fmt"
	"net/url"
	"testing"
)

func TestWhatADocumentSaysOfItself(t *testing.T) {
	d, err := ReadServed(t.Context(), []byte(`<html lang="de"><base href="/de/"><body><svg><title>Icon</title></svg>
		<template><meta name="description" content="Inert"></template>
		<title> Fähre  zur Insel </title><meta name="Description" content="Fahrplan">
		<link rel="Canonical" href="faehre"><link rel="alternate" hreflang="en" href="/en/ferry">
		<h1><div>Fähre</div><div>zur Insel</div></h1><div role="heading" aria-level="3">Preise</div><p>Rückfahrt 1.299,00 €, Kinder CHF 5</p><pre>echo $1</pre>`),
		"text/html; charset=utf-8", &url.URL{Scheme: "https", Host: "example.com", Path: "/"})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s|%s|%s|%s|%v|%v|%q", d.Title, d.Lang, d.Meta("description"), d.Canonical, d.Alternates, d.Outline(Main), d.Prices())
	const want = `Fähre zur Insel|de|Fahrplan|https://example.com/de/faehre|[{en https://example.com/en/ferry}]|[{1 Fähre zur Insel} {3 Preise}]|["1.299,00 €" "CHF 5"]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
