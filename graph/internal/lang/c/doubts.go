package c

import (
	"path"
	"slices"
	"strings"

	"ripple/graph/internal/eval"
	"ripple/graph/internal/facts"
	"ripple/graph/internal/lower"
)

// doubts reports whether the preprocessor, the build or the system could make good a use that seems to have lost was.
func doubts(e *eval.Eval, at eval.Site, was eval.Def) bool {
	home := was.Unit.Source
	if len(e.In(home.Dir(), home.Language)) == 0 && gainsHeader(e, at, was) {
		return true // a library that was copied in now comes from outside
	}
	if isConditional(at.Unit.Source, at.Expr().Pos) || inMacro(at) || isGenerated(e, home) {
		return true
	}
	if was.ID == 0 {
		return false
	}
	if b := e.Resolve(at.Head()); b.Status == eval.Found {
		return spreadsArguments(e, at) || slices.ContainsFunc(b.Targets, func(t eval.Target) bool {
			return t.Is(facts.Private|facts.Protected) && !was.Is(facts.Private) && hasFriends(t.Def) || isConditional(t.Unit.Source, t.Decl().Pos) && len(b.Targets) > 1
		}) || b.Targets != nil && b.Targets[0].Is(facts.Forward) && macroMayDeclare(e, at, was.Name())
	}
	return isConditional(home, was.Decl().Pos) || isMacroArgument(e, at) || macroMayDeclare(e, at, was.Name()) ||
		was.Parent().Kind() != facts.Type && was.Decl().Receiver == 0 && (gainsHeader(e, at, was) || isUnreadable(e, at, was.Name()))
}

// isConditional reports whether some builds leave out what lies at an offset.
func isConditional(f *eval.File, pos uint32) bool {
	content, _ := f.Read(nil)
	s := &prescan{kind: kindOf(f)}
	s.code, s.directives = lex(content)
	s.selectBranches()
	return s.anyBranch(pos, func(b branch) bool { return !b.guard })
}

// isGenerated reports whether the head has a template that the build makes a file from.
func isGenerated(e *eval.Eval, f *eval.File) bool {
	name := path.Base(f.Path)
	stem := strings.TrimSuffix(name, path.Ext(name))
	return slices.ContainsFunc([]string{name + ".in", name + ".cmake", name + ".cmake.in", stem + ".y", stem + ".l", stem + ".re", stem + ".in" + path.Ext(name)},
		func(template string) bool { return len(e.Manifests(template)) > 0 })
}

// gainsHeader reports whether a site's file includes something from outside that the base never did.
func gainsHeader(e *eval.Eval, at eval.Site, was eval.Def) bool {
	outside := func(w *eval.World, f *eval.File) (specs []string) {
		for _, included := range closure(w, f) {
			specs = append(specs, direct(w, included).outside...)
		}
		return specs
	}
	var before []string
	if f := was.World().File(at.Unit.Source.Path); f != nil {
		before = outside(was.World(), f)
	}
	return slices.ContainsFunc(outside(e.World, at.Unit.Source), func(spec string) bool {
		if old := locate(was.World(), at.Unit.Source, spec, true); old != nil && len(e.In(old.Dir(), old.Language)) > 0 {
			return false // it is only gone
		}
		return !slices.Contains(before, spec) && strings.Contains(spec, ".") && !lower.OneOf(spec, standardHeaders)
	})
}

// isUnreadable reports whether a file that a site includes holds a name where the grammar fails.
func isUnreadable(e *eval.Eval, at eval.Site, name string) bool {
	return slices.ContainsFunc(declaring(e.World, at.Language(), name), func(f *eval.File) bool {
		return f != at.Unit.Source && (f.Outline() == nil || f.Outline().Errors > 0 && len(f.Declared(name)) == 0)
	})
}

// macroMayDeclare reports whether a macro could declare a name: it is given the name, or a part of it to paste.
func macroMayDeclare(e *eval.Eval, at eval.Site, name string) bool {
	if len(declaring(e.World, at.Language(), macroArgumentKey(name))) > 0 {
		return true
	}
	for _, f := range declaring(e.World, at.Language(), pastesKey) {
		content, _ := f.Read(nil)
		_, directives := lex(content)
		for _, d := range directives {
			for i := 1; i+1 < len(d.words); i++ {
				if d.words[i].text != "##" {
					continue
				}
				for _, rest := range []string{strings.TrimPrefix(name, d.words[i-1].text), strings.TrimSuffix(name, d.words[i+1].text)} {
					if rest != name && len(declaring(e.World, at.Language(), macroArgumentKey(strings.Trim(rest, "_")))) > 0 {
						return true
					}
				}
			}
		}
	}
	return false
}

// isMacroArgument reports whether a name is handed to a macro as it is, which may then quote it or paste it.
func isMacroArgument(e *eval.Eval, at eval.Site) bool {
	for id := at.ID - 1; id > 0 && at.Expr().Op == facts.OpName; id-- {
		if call := (eval.Site{Unit: at.Unit, ID: id}); call.Expr().IsCall() && slices.Contains(call.List(), at) {
			return looksLikeMacro(call.Name()) || slices.ContainsFunc(e.Resolve(call.Head()).Targets, func(t eval.Target) bool { return isMacro(t.Def) })
		}
	}
	return false
}

// spreadsArguments reports whether a call has a macro among its arguments that may stand for several, or for none.
func spreadsArguments(e *eval.Eval, call eval.Site) bool {
	return call.Expr().IsCall() && slices.ContainsFunc(call.List(), func(argument eval.Site) bool {
		return argument.Head().Expr().Op == facts.OpName && slices.ContainsFunc(e.Resolve(argument.Head()).Targets, func(t eval.Target) bool {
			content, _ := t.Unit.Source.Read(nil)
			text := string(content[t.Decl().Body:t.Decl().End])
			return isMacro(t.Def) && (strings.Contains(text, ",") || strings.TrimSpace(text) == "")
		})
	})
}

// hasFriends reports whether code outside the home of a private declaration may be allowed to use it.
func hasFriends(d eval.Def) bool {
	class := d.Parent()
	content, _ := d.Unit.Source.Read(nil)
	return class.Kind() != facts.Type || strings.Contains(strings.ToLower(string(content[class.Decl().Start:class.Decl().End])), "friend")
}

// isStandard reports whether the C library of a common system declares a name that repositories also define, for those that lack it.
func isStandard(name string) bool {
	return lower.OneOf(name, " abs accept access alloca asprintf assert atoi basename bind bzero calloc chdir chmod clock_gettime close closedir closefrom"+
		" connect daemon dirname dlclose dlerror dlopen dlsym dup dup2 err errx exit explicit_bzero fclose fdatasync fdopen ffs fflush fileno flock fmax"+
		" fmin fnmatch fopen fork fprintf fread free fseek fseeko fstat fsync ftell ftello ftruncate fwrite getcwd getdelim getenv getline getopt"+
		" getopt_long getpagesize getpid gettimeofday gmtime_r htonl htons inet_ntop inet_pton ioctl isatty isinf isnan link listen localtime_r log2"+
		" lseek lstat malloc memchr memcmp memcpy memmem memmove mempcpy memrchr memset mkdir mkdtemp mkstemp mmap munmap nanosleep ntohl ntohs offsetof"+
		" open opendir pclose pipe poll popen pread printf putenv pwrite qsort read readdir readlink realloc reallocarray realpath recv remove rename"+
		" rmdir round select send setenv sleep snprintf socket sprintf stat stpcpy strcasecmp strcasestr strchr strchrnul strcmp strcpy strdup strerror"+
		" strerror_r strlcat strlcpy strlen strncasecmp strncmp strncpy strndup strnlen strptime strsep strtod strtok_r strtol strtoll strtoul strtoull"+
		" symlink time timegm unlink unsetenv usleep va_copy vasprintf vfprintf vsnprintf warn warnx write S_ISDIR S_ISLNK S_ISREG PATH_MAX NULL"+
		" ssize_t pid_t mode_t off_t socklen_t timespec timeval ") ||
		strings.HasPrefix(name, "pthread_") || strings.HasPrefix(name, "sem_") || strings.HasPrefix(name, "__builtin_") || strings.HasPrefix(name, "__has_")
}
