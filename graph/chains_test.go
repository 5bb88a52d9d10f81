package graph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ripple/internal/data/change"
	"ripple/internal/data/impact"
	"ripple/internal/testkit/testchange"
)

// chain is a file in which each step uses the one before twice, so that spelling out the last doubles with each.
// In step, # is its number and @ that of the one before. A change gives the method m a second parameter.
type chain struct{ name, file, first, step, last, param string }

var chains = []chain{
	{"typescript/unions", "a.ts", "class T0 { m(x: number) {} }", "type T# = T@ | (T@ & {a#: 1})", "function f(v: T#) { v.m(1) }", "x: number"},
	{"typescript/generics", "a.ts", "class K { m(x: number) {} }\ntype T0<X> = K", "type T#<X> = T@<X> | [T@<X>, T@<X[]>]", "function f(v: T#<K>) { v.m(1) }", "x: number"},
	{"typescript/values", "a.ts", "class K { m(x: number) {} }\nconst v0 = new K()", "const v# = c ? v@ : {a: v@, b: [v@, v@]}", "function f() { v#.m(1) }", "x: number"},
	{"typescript/inference", "a.ts", "class K { m(x: number) {} }\ninterface W<T> { k: T; a: W<T>; b: W<T>; c: W<T>; d: W<T> }\n" +
		"declare function first<T>(w: W<T>): T\nconst v0 = {k: new K()}", "const v# = {k: new K(), a: v@, b: v@, c: v@, d: v@}", "function f() { first(v#).m(1) }", "x: number"},
	{"typescript/interfaces", "a.ts", "interface T0 { m(x: number): void }", "interface L# extends T@ {}\ninterface R# extends T@ {}\ninterface T# extends L#, R# {}", "function f(v: T#) { v.m(1) }", "x: number"},
	{"python/unions", "a.py", "from typing import Union\nclass T0:\n    def m(self, x: int): pass", "T# = Union[T@, tuple[T@, T@]]", "def f(v: T#): v.m(1)", "x: int"},
	{"python/results", "a.py", "class K:\n    def m(self, x: int): pass\ndef f0(): return K()", "def f#(): return f@() if c else (f@(), f@())", "def f(): f#().m(1)", "x: int"},
	{"rust/tuples", "lib.rs", "struct K;\nimpl K { fn m(&self, x: i32) {} }\ntype T0 = K;", "type T# = (K, T@, T@);", "fn f(v: T#) { v.0.m(1) }", "x: i32"},
	{"go/embedding", "a.go", "package p\ntype T0 interface{ m(x int) }", "type L# interface{ T@ }\ntype R# interface{ T@ }\ntype T# interface{ L#; R# }", "func f(v T#) { v.m(1) }", "x int"},
	{"kotlin/aliases", "a.kt", "class K<A, B> { fun m(x: Int) {} }\ntypealias T0 = Int", "typealias T# = K<T@, T@>", "fun f(v: T#) { v.m(1) }", "x: Int"},
	{"cpp/aliases", "a.cpp", "template <class A, class B> struct K { void m(int x) {} };\nusing T0 = int;", "using T# = K<T@, T@>;", "void f(T# v) { v.m(1); }", "int x"},
	{"java/interfaces", "A.java", "interface T0 { void m(int x); }", "interface L# extends T@ {}\ninterface R# extends T@ {}\ninterface T# extends L#, R# {}", "class A { void f(T# v) { v.m(1); } }", "int x"},
	{"csharp/tuples", "A.cs", "class K { public void m(int x) {} }\nclass A { void f() { var v0 = new K();", "var v# = (v0, v@, v@);", "v#.Item1.m(1); } }", "int x"},
	{"php/interfaces", "a.php", "<?php\ninterface T0 { function m($x); }", "interface L# extends T@ {}\ninterface R# extends T@ {}\ninterface T# extends L#, R# {}", "function f(T# $v) { $v->m(1); $v->other(); }", "$x"},
	{"ruby/results", "a.rb", "class K\n  def m(x) = x\nend\ndef f0 = K.new", "def f# = c ? f@ : [f@, f@]", "def f = f#.m(1)", "x"},
}

func (c chain) change(steps int) *change.Change {
	number := func(text string, i int) string {
		return strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i-1)).Replace(text) + "\n"
	}
	var src strings.Builder
	src.WriteString(c.first + "\n")
	for i := range steps {
		src.WriteString(number(c.step, i+1))
	}
	src.WriteString(number(c.last, steps))
	params := c.param + ", " + strings.Replace(c.param, "x", "y", 1) + ")"
	return testchange.New(change.Memory{c.file: src.String()}, change.Memory{c.file: strings.Replace(src.String(), c.param+")", params, 1)})
}

func TestTheCallAtTheEndOfAChainIsChecked(t *testing.T) {
	for _, c := range chains {
		t.Run(c.name, func(t *testing.T) {
			report, err := Analyse(c.change(40), Cache{}).Report(t.Context(), 1)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(report.Checks, func(c impact.Check) bool { return c.Rule == "call-mismatch" }) {
				t.Errorf("the call is not reported: %+v", report.Checks)
			}
		})
	}
}

func BenchmarkChains(b *testing.B) {
	for _, c := range chains {
		for _, steps := range []int{24, 240} {
			b.Run(fmt.Sprint(c.name, "/", steps), func(b *testing.B) {
				for changed := c.change(steps); b.Loop(); {
					if _, err := Analyse(changed, Cache{}).Report(b.Context(), 1); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
