package write

import (
	"cmp"
	"math"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Chart is a row of at least one bar, each a count and a part of it that is bad news.
type Chart struct {
	Title, Note string
	// Whole and Part name the two numbers, and Unknown says why a bar has none.
	Whole, Part, Unknown string
	Bars                 []Bar
}

// A Bar is one place in a chart.
type Bar struct {
	Label       string
	Whole, Part int
	IsUnknown   bool
}

// A Column is a bar as it is drawn, in percent of the plot. That lets the plot fit any screen while its labels keep their size.
type Column struct {
	Bar
	X, Width, Height, PartHeight float64
}

// Top is the number at the top of the plot: round, and even so that the middle has a whole number too.
func (c *Chart) Top() int {
	highest := c.highest().Whole
	step := 2
	for highest > 10*step {
		step *= 10
	}
	return max(1, (highest+step-1)/step) * step
}

// Middle is half of Top.
func (c *Chart) Middle() int { return c.Top() / 2 }

func (c *Chart) highest() Bar {
	return slices.MaxFunc(c.Bars, func(a, b Bar) int { return cmp.Compare(a.Whole, b.Whole) })
}

// Columns lays out the bars.
func (c *Chart) Columns() (columns []Column) {
	const widest, lowest = 12, 1.5
	round := func(percent float64) float64 { return math.Round(100*percent) / 100 }
	top, slot := float64(c.Top()), 100/float64(len(c.Bars))
	height := func(count int) float64 {
		if count <= 0 {
			return 0
		}
		return round(max(lowest, 100*float64(count)/top))
	}
	width := min(0.8*slot, widest)
	for i, bar := range c.Bars {
		columns = append(columns, Column{
			Bar: bar, X: round(float64(i)*slot + (slot-width)/2), Width: round(width), Height: height(bar.Whole), PartHeight: height(bar.Part),
		})
	}
	return columns
}

// Labels returns those of the first bar and the last, with the middle one's if there is one. Up to five bars each get theirs.
func (c *Chart) Labels() (labels []string) {
	bars := c.Bars
	if last := len(bars) - 1; !c.LabelsAll() && last%2 == 0 {
		bars = []Bar{bars[0], bars[last/2], bars[last]}
	} else if !c.LabelsAll() {
		bars = []Bar{bars[0], bars[last]}
	}
	for _, bar := range bars {
		labels = append(labels, bar.Label)
	}
	return labels
}

// LabelsAll reports that each bar has room for its label on a phone.
func (c *Chart) LabelsAll() bool { return len(c.Bars) <= 5 }

// HasUnknown reports whether the legend needs that entry.
func (c *Chart) HasUnknown() bool {
	return slices.ContainsFunc(c.Bars, func(bar Bar) bool { return bar.IsUnknown })
}

// Summary is what a screen reader says in place of the picture.
func (c *Chart) Summary() message.Message {
	var whole, part int
	for _, bar := range c.Bars {
		whole, part = whole+bar.Whole, part+bar.Part
	}
	most := func(what string, n int, bar Bar) message.Message {
		return message.New("write.chart-most", "Most {what}: {n} on {label}.").Text("what", what).Int("n", n).Text("label", bar.Label)
	}
	summary := message.New("write.chart", "Bar chart from {first} to {last}. In all, {whole}: {wholes}, {part}: {parts}.").
		Text("first", c.Bars[0].Label).Text("last", c.Bars[len(c.Bars)-1].Label).
		Text("whole", c.Whole).Int("wholes", whole).Text("part", c.Part).Int("parts", part)
	summary = message.Sentences(summary, most(c.Whole, c.highest().Whole, c.highest()))
	if worst := slices.MaxFunc(c.Bars, func(a, b Bar) int { return cmp.Compare(a.Part, b.Part) }); worst.Part > 0 {
		summary = message.Sentences(summary, most(c.Part, worst.Part, worst))
	}
	return summary
}
