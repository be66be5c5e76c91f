package clics

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"grader/judge/judgetest"
)

// publishedSchemas are by the names of their files, without .json.
func publishedSchemas(t *testing.T) map[string]*jsonschema.Schema {
	const home = "https://github.com/icpc/ccs-specs/raw/master/json-schema/"
	files, _ := filepath.Glob(judgetest.Published(t, "clics-2026-01") + "/*.json")
	compiler, schemas := jsonschema.NewCompiler(), map[string]*jsonschema.Schema{}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err == nil {
			err = compiler.AddResource(home+filepath.Base(file), document)
		}
		if err != nil {
			t.Fatal(file, err)
		}
	}
	for _, file := range files {
		schemas[strings.TrimSuffix(filepath.Base(file), ".json")] = compiler.MustCompile(home + filepath.Base(file))
	}
	return schemas
}

func TestRepliesFitThePublishedSchemas(t *testing.T) {
	schemas := publishedSchemas(t)
	underEachRules(t, func(s stage) {
		fit := func(schema string, data []byte) {
			value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
			s.must(err)
			if schemas[schema].Validate(value) != nil {
				s.Fatalf("in %+v: %s\n%#v", s.View(0).Phase, data, schemas[schema].Validate(value))
			}
		}
		s.play(func() {
			for _, name := range []string{public, "ann", organiser} {
				fit("api_information", s.get(name, "/api"))
				fit("contests", s.get(name, "/api/contests"))
				fit("access", s.get(name, "access"))
				if name != public {
					fit("account", s.get(name, "account"))
				}
				for _, e := range decode[access](s, s.get(name, "access")).Endpoints {
					switch e.Type {
					case "contest":
						fit(e.Type, s.get(name, strings.TrimSuffix(base, "/")))
					case "event-feed":
						for line := range bytes.Lines(s.get(name, "event-feed?stream=false")) {
							fit(e.Type, line)
							// The feed's schema lets any kind of object pass for any other.
							one := decode[struct {
								Type string
								Data json.RawMessage
							}](s, line)
							fit(strings.TrimSuffix(one.Type, "s"), one.Data)
						}
					default:
						fit(e.Type, s.get(name, e.Type))
					}
				}
			}
		})
	})
}
