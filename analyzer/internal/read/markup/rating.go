package markup

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	// shownRating matches, in folded text, "4.2 out of 5", "4,2 stars" and "★ 4.2". The groups are value, scale, value.
	shownRating = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(\d{1,2}(?:[.,]\d\d?)?) ?(?:(?:/|out of|von|sur|su|de|van|` +
			`из) ?(\d+)|stars?\b|sterne|etoiles|stelle|estrellas|звезд|★)` +
			`|(?:★|5つ星のうち) ?(\d[.,]\d\d?)\b`)
	})
	decimal = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+[.,]\d+`) })
)

// wrongRating speaks only where the markup has one average and the page shows one, and they differ.
func (v *view) wrongRating(subjects []*Item) []Contradiction {
	var subject, rating *Item
	for _, candidate := range subjects {
		for _, other := range candidate.Items("aggregateRating") {
			if rating != nil && other.Text("ratingValue") != rating.Text("ratingValue") {
				return nil
			}
			subject, rating = candidate, other
		}
	}
	// A company's rating is repeated on every page, beside those of its goods.
	if rating == nil || subject.Is("Organization") && !subject.Is("LocalBusiness") {
		return nil
	}
	written := rating.Text("ratingValue")
	value, scale := score(written), score(cmp.Or(rating.Text("bestRating"), "5"))
	var ofReviews []float64
	for _, single := range subject.at("review.reviewRating.ratingValue") {
		ofReviews = append(ofReviews, score(single.Text))
	}
	slices.Sort(ofReviews)
	averages, near := map[float64]int{}, v.about(lettersOf(fold(subject.Text("name"))))
	for i, p := range v.passages {
		if slices.ContainsFunc(decimal().FindAllString(p.folded, -1), func(text string) bool { return isRounding(score(text), value) }) {
			return nil
		}
		for _, match := range shownRating().FindAllStringSubmatch(p.folded, -1) {
			shown := score(match[1] + match[3])
			if shown == value {
				return nil
			}
			// A whole number is a single review's, or a bar of the chart.
			_, isSingle := slices.BinarySearch(ofReviews, shown)
			isAverage := score(cmp.Or(match[2], "5")) == scale && shown < scale && shown != math.Trunc(shown) && !isSingle
			if _, seen := averages[shown]; isAverage && !seen {
				averages[shown] = i
			}
		}
	}
	for _, i := range averages {
		if len(averages) == 1 && value > 0 && value <= scale && near != nil && near[i] {
			return []Contradiction{{subject.Types[0], "aggregateRating.ratingValue", written, v.passages[i].quote()}}
		}
	}
	return nil
}

// score reads a rating, in which no separator stands for thousands. It gives 0 for what is no number.
func score(text string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(fold(text), ",", ".", 1), 64)
	return value
}

// isRounding reports whether shown may be value cut to a tenth, or rounded to half a star.
func isRounding(shown, value float64) bool {
	return math.Abs(shown-value) < 0.099 || shown == math.Round(value*2)/2
}
