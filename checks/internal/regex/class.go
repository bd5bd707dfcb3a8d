package regex

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/caliber/caliber/checks/internal/realm"
)

// What stands in a class is a character, or one of these.
const (
	characterSet rune = -2 - iota
	stringSet         // has a member that is not one character
)

// class reads what follows a [.
func (p *parser) class() rune {
	p.descend()
	negated := p.eat("^")
	result := characterSet
	for first := true; !p.eat("]") && p.err == nil; first = false {
		nested := p.sets && p.sees("[")
		item := p.operand()
		switch {
		case p.sets && first && (p.sees("--") || p.sees("&&") && !p.sees("&&&")):
			item = p.setOperation(item)
		case !nested && p.sees("-") && !p.sees("-]"):
			p.rangeFrom(item)
		}
		result = min(result, item)
	}
	if negated && result == stringSet {
		p.fail("a negated class holds strings")
	}
	p.depth--
	return result
}

func (p *parser) operand() rune {
	if p.sets && p.eat("[") {
		return p.class()
	}
	return p.character(true)
}

func (p *parser) setOperation(left rune) rune {
	operator := string(p.text[:2])
	for !p.sees("]") && p.err == nil {
		if p.sees("&&&") || !p.eat(operator) {
			p.fail("a class mixes %s with another operation", operator)
		}
		if right := p.operand(); operator == "&&" && right != stringSet {
			left = characterSet
		}
	}
	return left
}

func (p *parser) rangeFrom(low rune) {
	dash := p.text
	p.next()
	switch high := p.character(true); {
	case p.err != nil:
	case low >= 0 && high >= 0 && high < low:
		p.fail("the range %q to %q is out of order", low, high)
	case low >= 0 && high >= 0:
	case p.unicode:
		p.fail("a range has a set at one end")
	default:
		p.text = dash // a plain dash
	}
}

// character reads one character or escape.
func (p *parser) character(inClass bool) rune {
	switch r := p.next(); {
	case r == end:
		p.fail("a class is not closed")
	case r == '\\':
		return p.escape(inClass)
	case p.sets && oneOf("()[]{}/-|", r):
		p.fail("with the v flag, %c must be escaped", r)
	case p.sets && oneOf("&!#$%*+,.:;<=>?@^`~", r) && p.peek(0) == r:
		p.fail("with the v flag, %c%[1]c must be escaped", r)
	default:
		return r
	}
	return end
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hex     = digits + "abcdefABCDEF"
)

func (p *parser) escape(inClass bool) rune {
	whole := p.text
	r := p.next()
	rest, value := p.text, rune(end)
	switch {
	case r == end:
		p.fail("it ends in a backslash")
	case oneOf("dDsSwW", r):
		return characterSet
	case oneOf("btnvfr", r):
		return '\b' + rune(strings.IndexRune("btnvfr", r))
	case oneOf(`^$\.*+?()[]{}|/`, r), inClass && (r == '-' || p.sets && oneOf("&!#%,:;<=>@`~", r)):
		return r
	case oneOf("pP", r) && p.unicode:
		return p.property(r == 'P')
	case r == 'q' && p.sets && inClass && p.eat("{"):
		return p.strings()
	case r == 'c' && (oneOf(letters, p.peek(0)) || inClass && !p.unicode && oneOf(digits+"_", p.peek(0))):
		return p.next() % 32
	case r == 'c' && !p.unicode:
		p.text = whole
		return '\\'
	case r == 'x':
		value = p.hexadecimal(2)
	case r == 'u':
		value = p.codePoint(p.unicode)
	case r == '0' && !oneOf(digits, p.peek(0)):
		return 0
	case oneOf(digits[:8], r) && !p.unicode:
		for value = r - '0'; value < 32 && len(whole)-len(p.text) < 3 && oneOf(digits[:8], p.peek(0)); {
			value = value*8 + p.next() - '0'
		}
	}
	if value != end {
		return value
	}
	if p.text = rest; p.unicode {
		p.fail(`\%c is not a valid escape with the u or v flag`, r)
	}
	return r
}

func (p *parser) hexadecimal(length int) rune {
	text := p.run(hex, cmp.Or(length, math.MaxInt))
	n, err := strconv.ParseInt(text, 16, 32)
	if err != nil || len(text) < length || n > unicode.MaxRune {
		return end
	}
	return rune(n)
}

// codePoint reads what follows \u.
func (p *parser) codePoint(wide bool) rune {
	if wide && p.eat("{") {
		if r := p.hexadecimal(0); p.eat("}") {
			return r
		}
		return end
	}
	r := p.hexadecimal(4)
	if rest := p.text; wide && p.eat(`\u`) {
		if pair := utf16.DecodeRune(r, p.hexadecimal(4)); pair != unicode.ReplacementChar {
			return pair
		}
		p.text = rest
	}
	return r
}

// strings reads what follows \q{.
func (p *parser) strings() rune {
	result := characterSet
	for length := 0; p.err == nil; length++ {
		if separator := p.run("|}", 1); separator == "" {
			if p.peek(0) == '\\' && oneOf("dDsSwWpPq", p.peek(1)) {
				p.fail(`\q{} holds a set`)
			}
			p.character(true)
		} else {
			if length != 1 {
				result = stringSet
			}
			if length = -1; separator == "}" {
				break
			}
		}
	}
	return result
}

func (p *parser) property(negated bool) rune {
	opened := p.eat("{")
	text := p.run(letters+digits+"_=", math.MaxInt)
	if !opened || !p.eat("}") {
		p.fail(`\p needs a property's name in braces`)
	}
	var known bool
	switch name, value, _ := strings.Cut(text, "="); name {
	case "Script", "sc", "Script_Extensions", "scx":
		known = realm.HasProperty(realm.Script, value)
	case "General_Category", "gc":
		known = realm.HasProperty(realm.Category, value)
	default:
		if value == "" && p.sets && !negated && realm.HasProperty(realm.Sequence, name) {
			return stringSet
		}
		known = value == "" && (realm.HasProperty(realm.Category, name) || realm.HasProperty(realm.Binary, name))
	}
	if !known {
		p.fail("there is no Unicode property %s", text)
	}
	return characterSet
}
