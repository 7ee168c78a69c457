package report

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Where an edit ends and a regression begins. Lengths count letters and digits, and shares are percentages of the main text.
const (
	// A loss is one of more than largeShare, however it came about.
	largeShare = 30
	// Where several passages are cut, it is one of more than lostShare, or of longLoss.
	lostShare = 15
	longLoss  = 1000
	// Where a heading is cut too, it is one of sectionShare and shortestSection.
	sectionShare    = 10
	shortestSection = 200
	// No loss is shorter than shortestLoss.
	shortestLoss = 20
	// notableShare is the least that is told of an edit, or of more scripted text on a page that had some.
	notableShare = 5
)

func (p *pageDiff) compareContent() {
	was, now := p.was.Content, p.now.Content
	if was == nil || now == nil {
		p.estimateText()
		return
	}
	p.text = textdiff.Compare(p.comparablePassages(), now.Passages.all, func(hash uint32) bool { return p.movedText[hash] })
	p.compareAddresses()
	p.compareText()
	p.comparePrices()
	p.compareTypes()
	p.compareCanonicals()
}

// estimateText is for a crawl that holds only the lengths of its pages' text.
func (p *pageDiff) estimateText() {
	was, now := p.was.Survival, p.now.Survival
	if p.was.sight() < sawPartOfRender || p.now.sight() < sawPartOfRender {
		return
	}
	p.text = textdiff.Estimate(
		textdiff.Counts{Total: was.MainChars, Served: was.ServedChars}, textdiff.Counts{Total: now.MainChars, Served: now.ServedChars})
	if !p.seesScriptedLoss() {
		p.text.GoneScripted = 0
	}
	p.weighQuotations()
	p.compareText()
}

// seesScriptedLoss reports whether scripted text that the newer run lacks is really gone.
func (p *pageDiff) seesScriptedLoss() bool {
	return p.now.sight() == sawAll || p.sawAsMuch() && p.newScriptError() != ""
}

// comparablePassages leaves out the scripted passages that the newer run lacks and could have missed.
func (p *pageDiff) comparablePassages() []textdiff.Passage {
	all := p.was.Content.Passages.all
	if p.seesScriptedLoss() {
		return all
	}
	isSeen := hashesOf(p.now.passages())
	return slices.DeleteFunc(slices.Clone(all), func(passage textdiff.Passage) bool { return passage.IsScripted() && !isSeen[passage.Hash] })
}

var (
	nowRedirects    = message.New("diff.redirects", "The page now redirects to {address}")
	redirectsToLess = message.New("diff.redirects-lacking", "The page now redirects to {address}, which lacks its text")
)

// compareAddresses tells a page that has moved from one that was given up for the home page.
func (p *pageDiff) compareAddresses() {
	was, now := p.hosts.looseKey(p.was.FinalURL), p.hosts.looseKey(p.now.FinalURL)
	isRedirect := p.hosts.looseKey(p.now.URL) != now || p.name != ""
	if was == now || !isRedirect {
		return
	}
	news := nowRedirects
	if now == p.hosts.looseKey("/") && 2*p.text.Kept < p.text.Total {
		news, p.lostContent = redirectsToLess, true
	}
	news = news.Text("address", shortened(p.now.FinalURL, p.now.URL))
	p.record(worse.onlyIf(p.lostContent), Change{What: pageChange, Before: p.was.FinalURL, After: p.now.FinalURL, news: news})
}

func (p *pageDiff) share(chars int) int { return min(100, 100*chars/max(1, p.text.Total)) }

// shareOfText has the base and the rounding of a finding's share, so that both give one figure.
func (p *pageDiff) shareOfText(chars int) int {
	total := max(1, cmp.Or(p.was.Survival.MainChars, p.text.Total))
	return 100 - 100*max(0, total-chars)/total
}

func (p *pageDiff) compareText() {
	t := p.text
	gone := t.GoneServed + t.GoneScripted
	switch loss := max(p.cutText(), p.stoppedText()); {
	case p.newApology() != "":
		p.lostContent = true
		news := message.New("diff.now-says", "{loss}, and the page now says {apology}").Part("loss", p.describeLoss(t.Total-t.Kept)).
			Part("apology", phrase.Quoted(p.newApology()))
		p.record(worse, p.changeOfText(t.Total-t.Kept, news))
	case loss > 0:
		p.lostContent = true
		p.record(worse, p.changeOfText(max(loss, gone), p.describeLoss(max(loss, gone))))
	case p.share(gone) >= notableShare:
		p.record(neutral, Change{What: textChange, news: p.describeLoss(gone)})
	case p.was.sight() == p.now.sight() && p.share(max(t.Total-t.Kept, t.Added)) >= notableShare && t.NewScripted == 0:
		p.record(neutral, Change{What: textChange, news: message.New("diff.edited", "The main text was edited")})
	}
	if t.NowScripted > 0 {
		news := message.New("diff.now-scripted", "{n}% of the main text was served, and now needs JavaScript")
		p.record(worse, p.changeOfText(t.NowScripted, news.Int("n", p.shareOfText(t.NowScripted))))
	}
	if t.NowServed > 0 {
		news := message.New("diff.now-served", "{n}% of the main text needed JavaScript, and is now served")
		p.record(better, Change{What: textChange, news: news.Int("n", p.shareOfText(t.NowServed))})
	}
}

func (p *pageDiff) changeOfText(chars int, news message.Message) Change {
	return Change{What: textChange, After: strconv.Itoa(p.shareOfText(chars)), news: news}
}

// cutText returns how much text is gone if that is more than an edit takes, and else 0.
func (p *pageDiff) cutText() int {
	t := p.text
	gone := t.GoneServed + t.GoneScripted
	besideLongest := gone
	if len(t.Gone) > 0 {
		besideLongest -= int(t.Gone[0].Chars)
	}
	isSeveral := besideLongest >= shortestLoss && (100*gone > lostShare*t.Total || gone >= longLoss)
	lostHeading := p.was.Content != nil && p.now.Content != nil && p.now.Content.Headings < p.was.Content.Headings
	isSection := lostHeading && gone >= shortestSection && p.share(gone) >= sectionShare
	switch {
	case t.Shrinkage >= shortestLoss && p.share(t.Shrinkage) > largeShare:
		return t.Shrinkage
	case isSeveral || isSection:
		return gone
	}
	return 0
}

// stoppedText is like cutText, for what scripts no longer add. That raises the score, so far less of it counts.
func (p *pageDiff) stoppedText() int {
	t := p.text
	gone := t.GoneScripted
	if !t.MayBeServed || p.newScriptError() != "" {
		gone += t.Swapped
	}
	was, now := p.was.sources(), p.now.sources()
	// A source's name may change with a build, so its text must have shrunk too.
	hasGivenWay := !t.MayBeServed && 4*t.ScriptedShrinkage > t.Scripted && slices.ContainsFunc(was, func(f Finding) bool {
		_, remains := p.twin(f, p.now)
		return !remains
	})
	switch {
	case p.newScriptError() != "" && gone > 0:
		return gone
	case gone >= shortestLoss && (2*gone > t.Scripted || len(now) < len(was)):
		return gone
	case t.ScriptedShrinkage >= shortestLoss && hasGivenWay:
		return t.ScriptedWent
	}
	return 0
}

func (p *pageDiff) describeLoss(chars int) message.Message {
	loss := message.New("diff.text-gone", "{n}% of the main text is gone")
	if p.now.sight() < sawAll && p.text.GoneScripted == 0 {
		loss = message.New("diff.served-gone", "{n}% of the main text is gone from the served HTML")
	}
	loss = loss.Int("n", p.shareOfText(chars))
	openingOf := func(passage textdiff.Passage) string { return p.was.Content.Openings[passage.ID()] }
	if i := slices.IndexFunc(p.text.Gone, func(passage textdiff.Passage) bool { return openingOf(passage) != "" }); i >= 0 {
		loss = message.New("diff.such-as", "{loss}, such as {passage}").Part("loss", loss).
			Part("passage", phrase.Quoted(openingOf(p.text.Gone[i])))
	}
	if p.newScriptError() != "" {
		loss = message.New("diff.and-script-fails", "{loss}, and a script now fails").Part("loss", loss)
	}
	return loss
}

// sources returns a finding for each source of scripted text.
func (s sighting) sources() []Finding {
	return slices.DeleteFunc(slices.Clone(s.findings), func(f Finding) bool { return f.ID != scriptedText })
}

// needsMoreScripts reports that text has moved into scripts, or that they bring much that is new.
// One more entry from a known source, such as a further review, is no change to the page.
func (p *pageDiff) needsMoreScripts() bool {
	t := p.text
	hasNewSource := p.hasOwnFindings() && len(p.now.sources()) > len(p.was.sources())
	isOfNewKind := hasNewSource || t.NewScripted > 2*t.Scripted || p.share(t.ScriptedInstead) >= notableShare
	hasGrown := t.NewScripted > 0 && (t.Scripted == 0 || isOfNewKind && p.share(t.NewScripted) >= notableShare)
	return t.NowScripted > 0 || hasGrown && p.couldHaveShown()
}
