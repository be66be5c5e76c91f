package generate

import "slices"

// Unreached returns the bounds that no case has reached, whether or not one could.
func (c *Coverage) Unreached() (texts []string) {
	for _, rule := range c.open {
		if !slices.Contains(texts, rule.Text) {
			texts = append(texts, rule.Text)
		}
	}
	return texts
}
