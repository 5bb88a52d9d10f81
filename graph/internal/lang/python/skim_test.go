package python

import (
	"slices"
	"testing"
)

func TestSkimLeavesOutTheBodiesThatDeclareNothing(t *testing.T) {
	for src, want := range map[string][]string{
		"def a():\n    x = 1  # one\n\n    return x  # it\n# next\nb = 2\n":              {"x = 1  # one\n\n    return x"},
		"async def a(\n    n,\n):\n    '''\ndef b():\n    '''\n    f(1,\n2)\n":           {"'''\ndef b():\n    '''\n    f(1,\n2)"},
		"def a():\r\n\treturn '\\'#' + \\\r\n'\\\\'\r\ndef b(): pass\r\n":                {"return '\\'#' + \\\r\n'\\\\'"},
		"class A:\n  def a(self):\n    if self.n == 1:\n      n = self.f(k=1)\n  x = 1":  {"if self.n == 1:\n      n = self.f(k=1)"},
		"class A:\n  def a(self):\n    for r in self.rows:\n      pass":                  {"for r in self.rows:\n      pass"},
		"class A(Protocol):\n  def a(self):\n    ...\nclass B:\n  def a(self):\n    f()": {"f()"},
		"class A:\n  def a(me):\n    n, me.total = f()":                                  nil,
		"class A:\n  def a(self):\n    self.total: int":                                  nil,
		"class A:\n  def a(self):\n    with f() as self.log:\n      pass":                nil,
		"class A:\n  def a(self):\n    for self.row in rows:\n      pass":                nil,
		"class A:\n  def a(self):\n    setattr(self, k, v)":                              nil,
		"def a():\n    global n\n    n = 1":                                              nil,
	} {
		var got []string
		for _, body := range skim([]byte(src)).Bodies {
			got = append(got, src[body.Start:body.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}
