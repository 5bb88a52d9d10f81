package python

import (
	"strings"

	"ripple/graph/internal/lower"
)

// isStubbed reports whether stubs/builtin.txt also describes the containers and the helpers of a module.
func isStubbed(module string) bool {
	return lower.OneOf(module, " typing typing_extensions collections collections.abc abc builtins copy dataclasses functools itertools "+
		"contextlib weakref queue contextvars asyncio enum ")
}

func isBuiltin(name string) bool {
	kind, isError := strings.CutSuffix(name, "Error")
	if isError && lower.OneOf(kind, builtinErrors) {
		return true
	}
	return strings.HasPrefix(name, "__") || lower.OneOf(name, builtins)
}

func isStandard(module string) bool { return lower.OneOf(module, standardModules) }

const builtins = " abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict dir" +
	" divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass" +
	" iter len list locals map max memoryview min next object oct open ord pow print property quit range repr reversed round set setattr" +
	" slice sorted staticmethod str sum super tuple type vars zip NotImplemented Ellipsis BaseException Exception ExceptionGroup" +
	" KeyboardInterrupt SystemExit StopIteration StopAsyncIteration GeneratorExit Warning UserWarning DeprecationWarning RuntimeWarning FutureWarning "

const builtinErrors = " Arithmetic Assertion Attribute BrokenPipe Connection EOF Environment FileExists FileNotFound IO Import Index" +
	" IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission Recursion Runtime Syntax" +
	" System Timeout Type Unicode UnicodeDecode UnicodeEncode Value ZeroDivision "

const standardModules = " abc argparse array ast asyncio atexit base64 bisect builtins calendar cmd code codecs collections concurrent" +
	" configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib email enum errno fnmatch fractions functools" +
	" gc getpass gettext glob gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json keyword locale logging math" +
	" mimetypes multiprocessing numbers operator os pathlib pickle pkgutil platform pprint profile queue random re resource secrets select" +
	" shlex shutil signal site socket sqlite3 ssl stat statistics string struct subprocess sys tarfile tempfile textwrap threading time" +
	" token tokenize tomllib traceback types typing unicodedata unittest urllib uuid venv warnings weakref xml zipfile zlib zoneinfo "
