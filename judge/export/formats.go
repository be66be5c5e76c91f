package export

import (
	"fmt"
	"strings"
)

// A Format is a system that a problem can be exported to.
type Format string

// The formats.
const (
	ICPC   Format = "icpc" // version 2025-09
	Legacy Format = "icpc-legacy"
	Hydro  Format = "hydro"
	Luogu  Format = "luogu"
)

// A writer is how one format is written.
type writer struct {
	format          Format
	answerExtension string
	plan            func(*export)
}

// writers is the table of formats.
func writers() []writer {
	return []writer{
		{ICPC, ".ans", (*export).planICPC},
		{Legacy, ".ans", (*export).planICPC},
		{Hydro, ".out", (*export).planHydro},
		{Luogu, ".out", (*export).planLuogu},
	}
}

func writerOf(name Format) (writer, error) {
	var names []string
	for _, w := range writers() {
		if string(w.format) == strings.ToLower(string(name)) {
			return w, nil
		}
		names = append(names, string(w.format))
	}
	last := len(names) - 1
	return writer{}, fmt.Errorf("%q is not %s or %s", name, strings.Join(names[:last], ", "), names[last])
}

// UnmarshalText refuses an unknown format.
func (f *Format) UnmarshalText(data []byte) error {
	w, err := writerOf(Format(data))
	*f = w.format
	return err
}
