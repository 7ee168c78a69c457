package markup

import "fmt"

// Added returns the items that only the rendered page has.
// It pairs equal items first, and then those of one type, since a script may fill in an item or swap its picture.
// A copy of a served item, as hydration leaves behind, is no new item.
func Added(raw, rendered []Item) (added []Item) {
	kind := func(item Item) string { return fmt.Sprint(item.Syntax, item.Types) }
	served, unpaired := map[string]bool{}, map[string]int{}
	for _, item := range raw {
		served[item.Fingerprint()] = true
		unpaired[kind(item)]++
	}
	var altered []Item
	for _, item := range rendered {
		if served[item.Fingerprint()] {
			unpaired[kind(item)]--
		} else {
			altered = append(altered, item)
		}
	}
	for _, item := range altered {
		unpaired[kind(item)]--
		if unpaired[kind(item)] < 0 {
			added = append(added, item)
		}
	}
	return added
}
