package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestChanges(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{`{"hp":1}`, `{"health":"1"}`, "[hp] [health]"},
		{`{"hp":1}`, `{"stats":{"hp":1}}`, "[hp] [stats]"},
		{`{"pets":[{"hp":1,"name":"a"}]}`, `{"pets":[{"life":1,"name":"a"}]}`, "[pets[].hp] [pets[].life]"},
		{`{"2026-01-01":{"n":1}}`, `{"2027-01-01":{"count":1}}`, "[[].n] [[].count]"},
		{`{"hp":1,"mp":1}`, `{"hp":1}`, "[mp] []"},
		{`{"hp":1}`, `{} {"health":1}`, "[hp] [health]"},
		{`{"bag":{"apple":1}}`, `{"bag":{}} {"bag":{"fish":1}}`, "[] []"},
		{`{"bag":{"apple":1,"pear":1,"ice cream":1}}`, `{"bag":{"fish":1}}`, "[] []"},
		{`{"pets":[{"hp":1}]}`, `{"pets":[],"coins":1}`, "[] [coins]"},
		{`1,2`, `{"a":1}`, "[] []"},
	} {
		var current Current
		for text := range strings.FieldsSeq(c.now) {
			current.Add(Read(text))
		}
		gone, added := current.Gone(Read(c.old)), current.Added(Read(c.old))
		if got := fmt.Sprint(slices.Sorted(maps.Keys(gone)), added); got != c.want {
			t.Errorf("%s and %s: got %s, want %s", c.old, c.now, got, c.want)
		}
	}
}

func TestReplacingLeavesAllElse(t *testing.T) {
	save := Read(`{"z": 9007199254740993, "pets":[{"x" : [ "a\",", true ], "b":null}, 7], "a":{}}`)
	field := Field{"pets", members, "x", members}
	if got := fmt.Sprint(save.Fields(), save.Values(field)); got != `[pets[] pets[].x[] z] ["a\"," true]` {
		t.Error(got)
	}
	if got := save.Replace(func(string) string { return "0" }, field); got != `{"z": 9007199254740993, "pets":[{"x" : [ 0, 0 ], "b":null}, 7], "a":{}}` {
		t.Error(got)
	}
	if !(Set{"pets": true}).Has(field) || !(Set{"pets[].x": true}).Has(field) || (Set{"pet": true}).Has(field) || field.Name() != "x" {
		t.Error("a field is within what holds it, and nothing else")
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"a":[1,{"b":"c"}],"a":null,"2026-01-01":{"[]":false}}`)
	f.Add(` "text" `)
	f.Fuzz(func(t *testing.T, text string) {
		save := Read(text)
		for _, field := range save.Fields() {
			if save.Replace(func(value string) string { return value }, field) != text {
				t.Errorf("%s is not where it was found", field)
			}
			if _, isJSON := parse(save.Replace(func(string) string { return "[]" }, save.Fields()...)); !isJSON {
				t.Errorf("replacing %s spoilt the save", field)
			}
		}
	})
}
