package loss

import (
	"encoding/json"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/caliber/caliber/internal/base/fsx"
	"github.com/caliber/caliber/internal/replay/shape"
)

// variants yields a save with other values in one field. They are near and far, so that
// some get past a check of their range, and some past rounding.
func variants(save shape.Save, field shape.Field, words func() []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{fsx.Digest([]byte(save.Text)): true}
		offer := func(number func(float64) float64, text func(string) string) (more bool) {
			variant := save.Replace(func(value string) string { return change(value, number, text) }, field)
			digest := fsx.Digest([]byte(variant))
			isNew := !seen[digest]
			seen[digest] = true
			return !isNew || yield(variant)
		}
		more := offer(func(n float64) float64 { return n + 1 }, nudge) &&
			offer(func(float64) float64 { return 0 }, func(s string) string { return s + "x" }) &&
			offer(func(n float64) float64 { return 1000*n + 1000 }, func(string) string { return "" })
		if !more || words == nil {
			return
		}
		for _, word := range words() {
			number, _ := strconv.Atoi(word) // any other word gives 0 again
			if !offer(func(float64) float64 { return float64(number) }, func(string) string { return word }) {
				return
			}
		}
	}
}

// change takes and returns JSON. A boolean has only one other value.
func change(value string, number func(float64) float64, text func(string) string) string {
	var decoded any
	_ = json.Unmarshal([]byte(value), &decoded) // a number that is too large stays as it is
	switch own := decoded.(type) {
	case bool:
		decoded = !own
	case float64:
		decoded = number(own)
	case string:
		decoded = text(own)
	}
	if encoded, err := json.Marshal(decoded); err == nil && decoded != nil {
		return string(encoded)
	}
	return value
}

// nudge changes the first number in a text, so that a date or an amount stays one.
func nudge(text string) string {
	start := strings.IndexAny(text, "0123456789")
	if start < 0 {
		return text
	}
	last := len(text) - len(strings.TrimLeft(text[start:], "0123456789")) - 1
	return text[:last] + string(text[last]^1) + text[last+1:]
}

// wordsBeside finds the words and numbers around a name in a bundle. A migration such as
// `old.unit === "lb"` does the same for every value but one, and that one is likely among them.
func wordsBeside(name string, code []byte) func() []string {
	const most, reach = 100, 200
	return func() (words []string) {
		// A bundle has all but ASCII as escapes, in capitals.
		mention := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(strings.Trim(strconv.QuoteToASCII(name), `"`)) + `\b`)
		token := regexp.MustCompile(`(\w|\\u)(\w|\\u|-\w)*`)
		for _, at := range slices.Backward(mention.FindAllIndex(code, -1)) { // the project's own modules come last
			for _, text := range token.FindAll(code[max(0, at[0]-reach):min(at[1]+reach, len(code))], -1) {
				if word, err := strconv.Unquote(`"` + string(text) + `"`); err == nil && !slices.Contains(words, word) {
					words = append(words, word)
				}
			}
			if len(words) >= most {
				break
			}
		}
		return words
	}
}
