// Package regex judges a JavaScript regular expression as QuickJS would, without
// compiling it. Its test compares the two.
package regex

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// QuickJS keeps these counts in a byte, so it refuses patterns that V8 takes.
const (
	maxCaptures     = 254
	maxAlternatives = 255 // in a pattern with a named group
)

// maxDepth is far beyond what the engine's stack allows.
const maxDepth = 10_000

// Check returns why the engine rejects a regular expression, or nil.
func Check(pattern, flags string) (err error) {
	for i, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.ContainsRune(flags[:i], flag) {
			return fmt.Errorf("the flag %q is unknown or repeated", flag)
		}
	}
	p := parser{sets: strings.Contains(flags, "v"), unicode: strings.ContainsAny(flags, "uv"), text: []rune(pattern)}
	if p.sets && strings.Contains(flags, "u") {
		return errors.New("the flags u and v exclude each other")
	}
	if !p.unicode {
		p.text = nil
		for _, unit := range utf16.Encode([]rune(pattern)) {
			p.text = append(p.text, rune(unit))
		}
	}
	p.parse()
	return p.err
}

// A parser stops at its first error: from then on it is at the end of its text.
type parser struct {
	text          []rune // what is left
	unicode, sets bool
	err           error

	depth, captures, alternatives int
	highestReference              int
	groups                        map[string]int // the alternative that last had each name
	references                    []string       // "" for a \k with no name
}

const end = -1

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err, p.text = fmt.Errorf(format, args...), nil
	}
}

func (p *parser) peek(ahead int) rune {
	if ahead >= len(p.text) {
		return end
	}
	return p.text[ahead]
}

func (p *parser) next() rune {
	r := p.peek(0)
	p.text = p.text[min(1, len(p.text)):]
	return r
}

func (p *parser) sees(prefix string) bool {
	return len(p.text) >= len(prefix) && slices.Equal(p.text[:len(prefix)], []rune(prefix))
}

func (p *parser) eat(prefix string) bool {
	ok := p.sees(prefix)
	if ok {
		p.text = p.text[len(prefix):]
	}
	return ok
}

// run takes the longest run, of at most limit, of the given characters.
func (p *parser) run(characters string, limit int) string {
	n := 0
	for n < limit && oneOf(characters, p.peek(n)) {
		n++
	}
	taken := string(p.text[:n])
	p.text = p.text[n:]
	return taken
}

func oneOf(characters string, r rune) bool { return r != end && strings.ContainsRune(characters, r) }

const digits = "0123456789"

func (p *parser) number() (n int, ok bool) {
	text := p.run(digits, math.MaxInt)
	saturated, _ := strconv.ParseInt(text, 10, 32)
	return int(saturated), text != ""
}

func (p *parser) parse() {
	p.groups = map[string]int{}
	if p.disjunction(); len(p.text) > 0 {
		p.fail("a ) closes no group")
	}
	named := len(p.groups) > 0
	for _, name := range p.references {
		if _, ok := p.groups[name]; !ok && (named || p.unicode) {
			p.fail(`\k<%s> names no group`, name)
		}
	}
	switch {
	case p.captures > maxCaptures:
		p.fail("it has %d capturing groups, and the limit is %d", p.captures, maxCaptures)
	case named && p.alternatives > maxAlternatives:
		p.fail("it has a named group and %d |, and the limit is then %d", p.alternatives, maxAlternatives)
	case p.unicode && p.highestReference > p.captures:
		p.fail(`\%d refers to no group`, p.highestReference)
	}
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail("it is nested too deeply")
	}
}

func (p *parser) disjunction() {
	for p.descend(); len(p.text) > 0 && !p.sees(")"); {
		if p.eat("|") {
			p.alternatives++
		} else if p.atom() && p.quantifier() {
			p.eat("?")
		}
	}
	p.depth--
}

// atom reports whether what it read can be repeated.
func (p *parser) atom() bool {
	switch {
	case p.quantifier():
		p.fail("a quantifier has nothing to repeat")
	case p.eat("^"), p.eat("$"), p.eat(`\b`), p.eat(`\B`):
		return false
	case p.eat("("):
		return p.group()
	case p.eat("["):
		p.class()
	case p.unicode && oneOf("{}]", p.peek(0)):
		p.fail("a lone %c must be escaped", p.peek(0))
	case p.eat(`\k`):
		rest := p.text
		name := p.groupName()
		if p.references = append(p.references, name); !p.unicode {
			p.text = rest // it may be plain text
		}
	case p.peek(0) == '\\' && oneOf(digits[1:], p.peek(1)):
		p.next()
		n, _ := p.number()
		p.highestReference = max(p.highestReference, n)
	case p.eat("."):
	default:
		p.character(false)
	}
	return true
}

func (p *parser) quantifier() bool {
	if p.run("*+?", 1) != "" {
		return true
	}
	rest := p.text
	if p.eat("{") {
		least, ok := p.number()
		if ok && p.eat(",") {
			if most, bounded := p.number(); bounded && most < least {
				p.fail("{%d,%d} is out of order", least, most)
				return false
			}
		}
		if ok && p.eat("}") {
			return true
		}
	}
	p.text = rest
	return false
}

func (p *parser) group() (repeatable bool) {
	repeatable = true
	switch {
	case !p.eat("?"):
		p.captures++
	case p.eat(":"):
	case p.eat("="), p.eat("!"):
		repeatable = !p.unicode
	case p.eat("<="), p.eat("<!"):
		repeatable = false
	case p.sees("<"):
		name := p.groupName()
		if alternative, seen := p.groups[name]; name == "" {
			p.fail("a group's name is not valid")
		} else if seen && alternative == p.alternatives {
			p.fail("two groups are named %s", name)
		}
		p.groups[name] = p.alternatives
		p.captures++
	default:
		modifiers := p.run("ims", 3)
		if p.eat("-") {
			modifiers += p.run("ims", 3)
		}
		distinct := slices.Compact(slices.Sorted(slices.Values([]byte(modifiers))))
		if modifiers == "" || len(distinct) < len(modifiers) || !p.eat(":") {
			p.fail("(? starts no kind of group that JavaScript has")
		}
	}
	if p.disjunction(); !p.eat(")") {
		p.fail("a group is not closed")
	}
	return repeatable
}

// groupName reads <name>, and returns "" if there is no valid one.
func (p *parser) groupName() string {
	if !p.eat("<") {
		return ""
	}
	var name []rune
	for !p.eat(">") {
		r := p.next()
		if r == '\\' && p.eat("u") {
			r = p.codePoint(true)
		} else if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, p.next())
		}
		starts := r == '$' || r == '_' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start)
		continues := unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue, unicode.Join_Control)
		if !starts && (!continues || name == nil) {
			return ""
		}
		name = append(name, r)
	}
	return string(name)
}
