package server

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// maxTerms is the length of a licence's or a source's description, which keeps a passport within its own limit.
const maxTerms = 300

// A listedPicture is one of an audit's, which its place in the report identifies.
type listedPicture struct {
	report.Image
	Path   string
	Status label
	// Licence is nil unless the owner has recorded one, before the audit or since.
	Licence *store.Licence
}

// An imageAudit is a run of that kind.
type imageAudit struct {
	store.Analysis
	report *report.Images
}

func (v visit) imageAudit() (imageAudit, error) {
	done, err := v.run(v.r.Context(), v.owner, v.r.PathValue("id"))
	images, isImages := done.document.(*report.Images)
	if err == nil && !isImages {
		err = store.ErrNotFound
	}
	return imageAudit{done.Analysis, images}, err
}

// listPictures returns those at the places, with their reasons in the visitor's language.
func (v visit) listPictures(audit imageAudit, places []int) ([]listedPicture, error) {
	words := report.Reader{Language: v.words.Lang(), OnWeb: true}.Printer(audit.report)
	images := make([]report.Image, len(places))
	for i, place := range places {
		images[i] = audit.report.Images[place]
		images[i].Reasons = words.OfAll(images[i].Reasons)
	}
	licences, err := v.Queue.LicencesFor(v.r.Context(), v.owner, images)
	listed := make([]listedPicture, len(places))
	for i, image := range images {
		listed[i] = listedPicture{image, fmt.Sprintf("/analyses/%s/pictures/%d", audit.ID, places[i]), riskLabels[image.Risk], licences[i]}
		if licences[i] != nil {
			listed[i].Status = label{message.New("web.licence-recorded", "licence recorded"), good}
		}
	}
	return listed, err
}

func (v visit) pictures() error {
	const size = 50
	audit, err := v.imageAudit()
	if err != nil {
		return err
	}
	total := len(audit.report.Images)
	from, _ := strconv.Atoi(v.r.FormValue("from"))
	from = min(max(from, 0), total)
	var places []int
	for place := from; place < min(from+size, total); place++ {
		places = append(places, place)
	}
	var links pager
	if from > 0 {
		links.Previous = v.linkWith("from", strconv.Itoa(max(from-size, 0)))
	}
	if from+size < total {
		links.Next = v.linkWith("from", strconv.Itoa(from+size))
	}
	v = v.reading(audit.Analysis)
	listed, err := v.listPictures(audit, places)
	if err == nil {
		show(v, "pictures.html", struct {
			store.Analysis
			Pictures []listedPicture
			pager
		}{audit.Analysis, listed, links}, nil)
	}
	return err
}

// A chosenPicture is the one that a visit's path names.
type chosenPicture struct {
	Audit imageAudit
	listedPicture
}

func (v visit) chosenPicture() (chosenPicture, error) {
	audit, err := v.imageAudit()
	if err != nil {
		return chosenPicture{}, err
	}
	place, err := strconv.Atoi(v.r.PathValue("n"))
	if err != nil || place < 0 || place >= len(audit.report.Images) {
		return chosenPicture{}, store.ErrNotFound
	}
	listed, err := v.reading(audit.Analysis).listPictures(audit, []int{place})
	return chosenPicture{audit, listed[0]}, err
}

func (v visit) picture() error {
	chosen, err := v.chosenPicture()
	if err != nil {
		return err
	}
	return v.showPicture(chosen, nil)
}

func (v visit) showPicture(chosen chosenPicture, problem error) error {
	show(v.reading(chosen.Audit.Analysis), "picture.html", chosen, problem)
	return nil
}

func (v visit) recordLicence() error {
	chosen, err := v.chosenPicture()
	if err != nil {
		return err
	}
	terms := strings.TrimSpace(v.r.FormValue("terms"))
	if !areTerms(terms) {
		return v.showPicture(chosen, invalid(message.New("web.licence-no-terms", "say in a line what lets you use the picture")))
	}
	if err := v.Queue.SaveLicence(v.r.Context(), v.owner, chosen.Image, terms); err != nil {
		return err
	}
	return v.goTo(chosen.Path)
}

func areTerms(text string) bool { return text != "" && utf8.RuneCountInString(text) <= maxTerms }

func (v visit) askToForgetLicence() error {
	chosen, err := v.chosenPicture()
	if err != nil {
		return err
	}
	show(v.reading(chosen.Audit.Analysis), "confirm.html", confirmation{
		Question: message.New("web.ask-forget", "Delete the record of this licence?"), Subject: chosen.URL, Back: chosen.Path,
		Consequence: message.New("web.ask-forget-why", "Later audits will judge the picture as if you had no licence."),
	}, nil)
	return nil
}

func (v visit) forgetLicence() error {
	chosen, err := v.chosenPicture()
	if err == nil && chosen.Licence != nil {
		err = v.Queue.DeleteLicence(v.r.Context(), v.owner, chosen.Licence.ID)
	}
	if err != nil {
		return err
	}
	return v.goTo(chosen.Path)
}

// thumbnailURL takes a JPEG file that the audit has made.
func thumbnailURL(thumbnail []byte) template.URL {
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(thumbnail))
}
