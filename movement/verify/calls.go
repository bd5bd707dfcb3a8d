package verify

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/caliber/caliber/movement/ir"
)

// edges are where integers overflow, and where JavaScript's change form.
var edges = [...]int64{
	0, 1, -1, 2, 31, 32, 33, 63, 64, math.MaxInt32, math.MinInt32, math.MaxUint32, 1 << 32,
	1<<53 - 1, 1 << 53, 1<<53 + 1, -1 << 53, -1<<53 - 1, math.MaxInt64, math.MinInt64,
}

// build makes a call from the numbers that scalar gives and the lengths that
// length does.
func build(c call, program *ir.Program, export int, scalar func() int64, length func() int) call {
	c = append(c[:0], int32(export))
	walk(arguments(program.Exports[export]), func(t *ir.Type) int {
		if t.Kind == ir.Slice {
			n := min(length(), batchWords/int(t.Elem.Words)+1)
			c = append(c, int32(n))
			return n
		}
		c = t.Kind.Append(c, t.Kind.Wrap(scalar()))
		return 0
	})
	return c
}

// edgeCalls alternates each pair of edge values through each export's arguments.
func edgeCalls(program *ir.Program) iter.Seq[call] {
	return func(yield func(call) bool) {
		var c call
		for export := range program.Exports {
			for i := range len(edges) * len(edges) {
				a, b := edges[i/len(edges)], edges[i%len(edges)]
				c = build(c, program, export, func() int64 { a, b = b, a; return a }, func() int { return i % 3 })
				if !yield(c) {
					return
				}
			}
		}
	}
}

// randomCalls knows only the types. Most numbers in a call share one size, since
// a kernel that checks its arguments would refuse a mixture. Half the calls
// are variations of ones that it did answer.
func randomCalls(program *ir.Program, o Options, known *corpus) iter.Seq[call] {
	return func(yield func(call) bool) {
		random := rand.New(rand.NewPCG(o.Seed, 0))
		notable := slices.Concat(edges[:], program.Constants)
		sizes := []int{1, 2, 3, 5, 8, 10, 12, 14, 16, 20, 24, 31, 32, 48, 54, 64}
		var c call
		for i := range o.Cases {
			bits, signed, odd := sizes[random.IntN(len(sizes))], random.IntN(2) == 0, random.IntN(4)
			scalar := func() int64 {
				switch roll := random.IntN(16); {
				case roll < odd:
					return notable[random.IntN(len(notable))] + random.Int64N(3) - 1
				case roll < 2*odd:
					return random.Int64N(4)
				case signed:
					return int64(random.Uint64()) >> (64 - bits)
				}
				return int64(random.Uint64() >> (64 - bits))
			}
			export := i % len(program.Exports)
			if parents := known.answered[export]; len(parents) > 0 && random.IntN(2) == 0 {
				c = append(c[:0], parents[random.IntN(len(parents))]...)
				if c = vary(c, arguments(program.Exports[export]), random, scalar); !yield(c) {
					return
				}
				continue
			}
			// Parallel slices are common, and so are sizes that the source names.
			shared := random.IntN(9)
			if n := notable[random.IntN(len(notable))]; n > 0 && n <= 4096 && random.Int64N(n) < 4 {
				shared = int(n)
			}
			length := func() int {
				if random.IntN(4) == 0 {
					return random.IntN(1 << random.IntN(6))
				}
				return shared
			}
			if c = build(c, program, export, scalar, length); !yield(c) {
				return
			}
		}
	}
}

// vary changes a few of a call's numbers, and may lengthen a slice.
func vary(c call, layout *ir.Type, random *rand.Rand, scalar func() int64) call {
	lengths, numbers := slots(layout, c)
	for range min(len(numbers), 1+random.IntN(3)) {
		s := numbers[random.IntN(len(numbers))]
		s.t.Kind.Append(c[s.at:s.at], s.t.Kind.Wrap(scalar()+random.Int64N(2)*s.t.Kind.Read(c[s.at:])))
	}
	if len(lengths) > 0 && random.IntN(8) == 0 {
		if s := lengths[random.IntN(len(lengths))]; c[s.at] < 8 {
			c[s.at]++
			c = slices.Insert(c, s.at+1, make([]int32, s.t.Elem.Words)...)
		}
	}
	return c
}

// corpus holds, for each export, some recent calls that did not panic. It
// changes only between batches, so that a seed always gives the same cases.
type corpus struct{ answered, coming [][]call }

func newCorpus(exports int) *corpus { return &corpus{make([][]call, exports), make([][]call, exports)} }

func (k *corpus) note(c call) {
	if len(k.coming[c[0]]) < 32 {
		k.coming[c[0]] = append(k.coming[c[0]], slices.Clone(c))
	}
}

func (k *corpus) advance() {
	for export, calls := range k.coming {
		if calls != nil {
			k.answered[export], k.coming[export] = calls, nil
		}
	}
}
