package identity

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// findOwners returns the organizations in the markup that run the site, and not those that it lists or reviews.
func (d *document) findOwners() (owners []*markup.Item) {
	var described, publishers []*markup.Item
	for i := range d.Items {
		item := &d.Items[i]
		switch {
		case isOrganization(item):
			described = append(described, item)
		case item.Is("WebSite", "WebPage", "Article", "Blog"):
			publishers = append(publishers, item.Items("publisher")...)
			if item.Is("AboutPage", "ContactPage") {
				described = append(described, item.Items("mainEntity")...)
			}
		}
	}
	// A publisher that is a person is left out: plug-ins put the name of an account there.
	publishers = slices.DeleteFunc(publishers, func(item *markup.Item) bool { return !item.Is("Organization") || item.Is("Person") })
	for _, item := range described {
		isAlone := len(described) == 1 && len(publishers) == 0
		if isOrganization(item) && !item.Is("Person") && d.isOwn(item, isAlone) {
			owners = append(owners, item)
		}
	}
	owners = append(owners, publishers...)
	return owners[:min(len(owners), maxFacts)]
}

func isOrganization(item *markup.Item) bool { return item.Is("Organization") || isLocalBusiness(item) }

// isLocalBusiness also accepts the types that authors make up for their trade, such as "BicycleRepairShop", if they have an address.
func isLocalBusiness(item *markup.Item) bool {
	namesTrade := func(name string) bool {
		return slices.ContainsFunc(vocabulary().plain["trade"], func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	return item.Is("LocalBusiness") || len(item.Properties["address"]) > 0 && slices.ContainsFunc(item.Types, namesTrade)
}

func (d *document) isOwn(organization *markup.Item, isAlone bool) bool {
	if d.resemblesSite(organization.Text("name")) {
		return true
	}
	if home, err := weburl.Resolve(d.URL, organization.Text("url")); err == nil && organization.Text("url") != "" && d.isPublic() {
		if isOnSite := weburl.Site(home) == d.site; !isOnSite || strings.Trim(home.Path, "/") == "" {
			return isOnSite
		}
	}
	// A business on an inner page may be an entry in a directory.
	mayBeEntry := d.Topic == "" && d.isPublic() && strings.Trim(d.URL.Path, "/") != "" && isLocalBusiness(organization)
	return isAlone && !mayBeEntry
}

// stated returns the texts that the owners and their contact points give for the properties.
func (d *document) stated(properties ...string) (facts []Fact) {
	for _, owner := range d.owners {
		for _, item := range slices.Concat([]*markup.Item{owner}, owner.Items("contactPoint"), owner.Items("address")) {
			for _, property := range properties {
				for _, value := range item.Properties[property] {
					if value.Text != "" {
						facts = append(facts, d.markupFact(item, property, normalize(value.Text)))
					}
				}
			}
		}
	}
	return facts
}

func (d *document) markupFact(item *markup.Item, property, value string) Fact {
	return d.fact(value, string(item.Syntax)+" "+property+": "+value)
}
