package shape

import (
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
