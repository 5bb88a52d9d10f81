package coverage

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"ripple/internal/data/text"
)

// maxSize is the size in bytes above which a profile is refused.
const maxSize = 1 << 30

var errFormat = errors.New("it is neither a Go coverprofile nor an lcov file")

// Repository turns a path that the user typed into one from the root.
type Repository interface {
	Relative(path string) (rel string, inside bool)
}

// Read reads profiles. Their names start from dir.
func Read(repo Repository, dir string, names ...string) (all Profiles, err error) {
	for _, name := range names {
		file := name
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		p := &profile{spans: map[string][]span{}}
		var inside bool
		if p.folder, inside = repo.Relative(filepath.Dir(name)); !inside {
			p.folder, _ = repo.Relative(".")
		}
		all = append(all, p)
		if err := p.readFile(file); err != nil {
			if inner, ok := errors.AsType[*fs.PathError](err); ok {
				err = inner.Err
			}
			return nil, fmt.Errorf("cannot read the coverage in %q: %w; give --coverage the file that `go test -coverprofile` or an lcov reporter wrote", name, err)
		}
	}
	return all, nil
}

func (p *profile) readFile(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxSize {
		return fmt.Errorf("it is larger than %d MB", maxSize>>20)
	}
	p.written = info.ModTime()
	return p.parse(text.NewDecoder(io.LimitReader(file, maxSize)))
}

// goBlock matches FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT.
var goBlock = regexp.MustCompile(`^(.+):(([1-9]\d{0,8})\.\d+,([1-9]\d{0,8})\.\d+)\s+(\d+)\s+(\d+)$`)

func (p *profile) parse(in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 1<<20)
	isGo, known, file := false, false, ""
	for n := 1; lines.Scan(); n++ {
		line, ok := strings.TrimSpace(lines.Text()), true
		switch key, value, _ := strings.Cut(line, ":"); {
		case line == "" || line[0] == '#':
		case key == "mode":
			isGo, known = true, true
		case key == "SF" || key == "TN":
			isGo, known, file = false, true, clean(value)
		case !known:
			return errFormat
		case isGo:
			ok = p.addBlock(line)
		case key == "DA":
			ok = p.addLine(file, value)
		}
		if !ok {
			return fmt.Errorf("line %d is not a record of coverage", n)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) || lines.Err() == nil && !known {
		return errFormat
	}
	return lines.Err()
}

func clean(file string) string {
	return path.Clean(strings.ReplaceAll(strings.TrimSpace(file), `\`, "/"))
}

func (p *profile) addBlock(line string) bool {
	m := goBlock.FindStringSubmatch(line)
	if m == nil {
		return false
	}
	first, _ := strconv.Atoi(m[3])
	last, _ := strconv.Atoi(m[4])
	if file := clean(m[1]); m[5] != "0" {
		p.spans[file] = append(p.spans[file], span{first: first, last: last, ran: strings.Trim(m[6], "0") != "", loose: true, block: m[2]})
	}
	return true
}

// addLine reads LINE,COUNT[,CHECKSUM]. Some tools write a count as a float, and some a line 0.
func (p *profile) addLine(file, record string) bool {
	fields := strings.Split(record+",", ",")
	line, lineErr := strconv.Atoi(strings.TrimSpace(fields[0]))
	count, countErr := strconv.ParseFloat(strings.TrimSpace(fields[1]), 64)
	if line > 0 {
		p.spans[file] = append(p.spans[file], span{first: line, last: line, ran: count != 0})
	}
	return lineErr == nil && countErr == nil
}
