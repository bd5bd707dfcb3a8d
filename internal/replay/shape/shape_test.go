package shape

import (
	"strings"
	"testing"
)

func TestShapes(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{`{"hp":1,"name":"a"}`, `{"name":"콩","hp":2.5}`}:                          true,
		{`{"laps":[]}`, `{"laps":[{"ms":1},{"ms":2}]}`}:                           true,
		{`{"friend":null}`, `{"friend":{"name":"a"}}`}:                            true,
		{`{"days":{"2026-01-01":1}}`, `{"days":{"2027-03-04":2,"2027-03-05":3}}`}: true,
		{`{"days":{}}`, `{"days":{"2027-03-04":{"done":true}}}`}:                  true,
		{`{"k3j9x":1,"a1b2c":1,"abcde":1}`, `{"z9y8x":2}`}:                        true,
		{`12`, `3400`}:                                           true,
		{`12,-5,cat`, `1.5,7,dog`}:                               true,
		{`{"hp":1}`, `{"health":1}`}:                             false,
		{`{"배고픔":1}`, `{"포만감":1}`}:                               false,
		{`{"best100m":1}`, `{"fastest100m":1}`}:                  false,
		{`{"p1":1}`, `{"p2":1}`}:                                 false,
		{`{"hp":1}`, `{"hp":1,"mp":1}`}:                          false,
		{`{"hp":1}`, `{"hp":"1"}`}:                               false,
		{`{"pal":null}`, `{"mate":null}`}:                        false,
		{`{"a":[]}`, `{"a":{}}`}:                                 false,
		{`[{"ms":1}]`, `[{"s":1}]`}:                              false,
		{`{"version":1}`, `{"version":2}`}:                       false,
		{`{"2026-01-01":{"n":1}}`, `{"2026-01-01":{"count":1}}`}: false,
		{`12,5`, `12,5,0`}:                                       false,
		{`12,5`, `[12,5]`}:                                       false,
	} {
		if Same(pair[0], pair[1]) != same || Same(pair[1], pair[0]) != same {
			t.Errorf("%s and %s: want %t", pair[0], pair[1], same)
		}
	}
}

func TestASaveStandsOnlyForOneThatShowsNoMore(t *testing.T) {
	for bare, full := range map[string]string{`{"pet":null}`: `{"pet":{"hp":1}}`, `{"laps":[]}`: `{"laps":[1]}`, `[{"a":null}]`: `[{"a":1}]`} {
		if StandsFor(bare, full) || !StandsFor(full, bare) || !StandsFor(bare, bare) {
			t.Errorf("%s and %s", bare, full)
		}
	}
}

func TestRetiredFields(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{`{"hp":1}`, `{"health":1}`, "hp to health"},
		{`{"hp":1}`, `{"stats":{"hp":1}}`, "hp to stats.hp"},
		{`{"pets":[{"hp":1,"name":"a"}]}`, `{"pets":[{"life":1,"name":"a"}]}`, "pets[].hp to pets[].life"},
		{`{"2026-01-01":{"n":1}}`, `{"2027-01-01":{"count":1}}`, "[].n to [].count"},
		{`{"log":[1]}`, `{"laps":[]}`, "log to laps"},
		{`{"stats":{"hp":1,"name":"a"}}`, `{"pet":{"life":1,"nick":"a"}}`, "stats.hp to pet.life, stats.name to pet.nick"},
		{`{"name":"a"}`, `{"nick":null}`, "name to nick"},
		{`{"hp":1,"mp":1}`, `{"hp":1}`, ""},
		{`{"hp":1}`, `{"name":"a"}`, ""},
		{`{"pal":null}`, `{"mate":1}`, ""},
		{`{"pets":[{"hp":1}]}`, `{"pets":[],"coins":1}`, ""},
		{`1,2`, `{"a":1}`, ""},
	} {
		var got []string
		var current Current
		current.Add(c.now)
		for _, r := range current.Retired(c.old) {
			got = append(got, r.Field.String()+" to "+r.Successors[0].String())
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s and %s: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}

func TestHas(t *testing.T) {
	var current Current
	if current.Has(Field{"pets"}) {
		t.Error("there is no save yet")
	}
	current.Add(`{"pets":[{"hp":1,"pal":null}],"log":[]}`)
	for path, want := range map[string]bool{"pets [] hp": true, "pets [] pal": true, "pets [] pal hp": false, "pets hp": false, "log [] at": false, "hp": false} {
		if current.Has(strings.Fields(path)) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestEditingAField(t *testing.T) {
	const save = `{"id":9007199254740993,"pets":[{"x":{"n":2,"on":true,"s":["a"]}},7]}`
	field := Field{"pets", members, "x"}
	if !field.IsWithin("pets") || !field.IsWithin("pets[].x") || field.IsWithin("pet") {
		t.Error("a field is within itself and what holds it, and nothing else")
	}
	if got := field.Remove(save); got != `{"id":9007199254740993,"pets":[{},7]}` {
		t.Error(got)
	}
	if got := field.Alter(save); got != `{"id":9007199254740993,"pets":[{"x":{"n":3,"on":false,"s":["ax"]}},7]}` {
		t.Error(got)
	}
}
