package text

import "testing"

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"empty":            {"", ""},
		"UTF-8":            {"世界\r\n", "世界\r\n"},
		"UTF-8 with a BOM": {"\ufeffa\n", "a\n"},
		"only a BOM":       {"\xff\xfe", ""},
		"UTF-16LE":         {"\xff\xfe\x16\x4e\n\x00", "世\n"},
		"UTF-16BE":         {"\xfe\xff\x4e\x16\x00\n", "世\n"},
		"UTF-16 cut short": {"\xff\xfea\x00b", "a\ufffd"},
		"GBK":              {"// \xd6\xd0\xce\xc4\nf()\n", "// \xd6\xd0\xce\xc4\nf()\n"},
		"Latin-1":          {"caf\xe9\n", "caf\xe9\n"},
	} {
		if got := Decode([]byte(c.data)); string(got) != c.want || IsBinary(got) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if !IsBinary(Decode([]byte("\x89PNG\r\n\x1a\n\x00"))) {
		t.Error("an image counts as text")
	}
}
