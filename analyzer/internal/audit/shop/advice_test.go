package shop

import "testing"

func TestEveryItemHasItsAdvice(t *testing.T) {
	for _, set := range []*ruleSet{general(), japan()} {
		for _, r := range set.rules {
			if r.name.IsZero() || r.law.IsZero() || r.lack.IsZero() || r.fix.IsZero() || r.alsoLack.IsZero() != (r.also.Regexp == nil) {
				t.Errorf("%s lacks advice on %s", set.name, r.item)
			}
		}
	}
}
