package regex

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/caliber/caliber/checks/internal/probe"
)

var pieces = strings.Fields(`a b z 0 1 9 é 😀 가 ( ( ) ) ) [ [ [^ ] ] ] { } {1} {2,} {1,2} {2,1} {,1} * + ? | ^ $ . - - -- && & / , < > ! =
	(?: (?= (?! (?<= (?<! (?<a> (?<b> (?<1> (?<가> (?<\u0061> (?i: (?i-s: (?-: (?ii: (?i) (?P<a> (?> (?#
	\ \\ \d \W \b \B \n \- \/ \& \a \1 \2 \8 \0 \01 \377 \k \k<a> \k<b> \c \cA \c1 \x4 \x41 \u00 \u0041 \u{41} \u{110000} \ud83d \ude00
	\p \p{L} \P{Lu} \p{Letters} \p{sc=Hang} \p{Script=Klingon} \p{gc=Nd} \p{Alphabetic} \p{Emoji_Keycap_Sequence} \q{a} \q{ab|c} \q{`)

func TestAgreesWithTheEngine(t *testing.T) {
	cases := [][2]string{
		{"a", "gg"}, {"a", "x"}, {"a", "uv"}, {"a", "dgimsuy"},
		{strings.Repeat("(a)", 254), ""}, {strings.Repeat("(a)", 255), ""},
		{"(?<n>a)" + strings.Repeat("|a", 255), ""}, {"(?<n>a)" + strings.Repeat("|a", 256), ""}, {strings.Repeat("a|", 300), ""},
	}
	count := 100_000
	if testing.Short() {
		count = 10_000
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		var pattern string
		for range 1 + random.IntN(6) {
			pattern += pieces[random.IntN(len(pieces))]
		}
		wrap := [][2]string{{"", ""}, {"[", "]"}, {"(", ")"}, {"[^", "]"}}[random.IntN(4)]
		cases = append(cases, [2]string{wrap[0] + pattern + wrap[1], []string{"", "u", "v"}[random.IntN(3)]})
	}

	verdicts := probe.Ask[[]string](t, `cases => cases.map(([pattern, flags]) => {
		try { new RegExp(pattern, flags); return "" } catch (error) { return error.message }
	})`, cases)
	accepted, wrong := 0, 0
	for i, c := range cases {
		err := Check(c[0], c[1])
		if err == nil {
			accepted++
		}
		if (err == nil) != (verdicts[i] == "") {
			if wrong++; wrong <= 20 {
				t.Errorf("/%s/%s: we say %v, and the engine %q", c[0], c[1], err, verdicts[i])
			}
		}
	}
	if accepted < count/10 || accepted > count*9/10 {
		t.Errorf("%d of %d are valid, which tests one side too little", accepted, count)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(strings.Join(pieces, ""), "")
	f.Add(`(?<a>[\q{ab}--\p{L}])\k<a>{1,2}`, "v")
	f.Fuzz(func(t *testing.T, pattern, flags string) {
		if Check(pattern, flags) == nil && Check("(?:"+pattern+")", flags) != nil {
			t.Errorf("/%s/%s is valid, but not inside a group", pattern, flags)
		}
	})
}
