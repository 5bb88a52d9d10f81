package truth

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
)

// The compilers' versions are fixed, so that their answers are.
const (
	goModule   = "module oracle\n\ngo 1.26.0\n\nrequire golang.org/x/tools v0.53.0\n"
	typescript = "typescript@5.9.3"
	nodeTypes  = "@types/node@20"
	pyright    = "pyright@1.1.414"
)

// These variables name a repository's third-party code: an interpreter that has its packages, and its jars.
const (
	pythonVariable    = "TRUTH_PYTHON"
	classpathVariable = "TRUTH_CLASSPATH"
)

func installGo(ctx context.Context, w workshop) ([]string, error) {
	const program = "oracle.exe" // Windows needs the ending, and no other system minds it
	if err := w.write("go.mod", []byte(goModule)); err != nil {
		return nil, err
	}
	_, err := w.run(ctx, w.dir, "", "go", "build", "-mod=mod", "-buildvcs=false", "-o", program, ".")
	return []string{w.path(program)}, err
}

func installTypeScript(ctx context.Context, w workshop) ([]string, error) {
	err := w.npm(ctx, typescript, nodeTypes)
	if err == nil {
		_, err = w.run(ctx, w.dir, "", strings.Fields("node node_modules/typescript/bin/tsc --strict --skipLibCheck --module nodenext --target es2023 oracle.mts")...)
	}
	return []string{"node", "--max-old-space-size=3500", "--stack-size=4000", w.path("oracle.mjs"), w.dir}, err
}

func installPython(ctx context.Context, w workshop) ([]string, error) {
	python, _ := exec.LookPath("python3") // where there is none, the run says so
	server := w.path("node_modules/pyright/langserver.index.js")
	return []string{"python3", w.path("oracle.py"), server, cmp.Or(os.Getenv(pythonVariable), python)}, w.npm(ctx, pyright)
}

func installJava(_ context.Context, w workshop) ([]string, error) {
	return []string{"java", "-Xmx3g", "-Xss16m", w.path("Oracle.java"), os.Getenv(classpathVariable)}, nil
}

// npm installs packages once, and runs none of their scripts.
func (w workshop) npm(ctx context.Context, packages ...string) error {
	const receipt = "installed"
	wanted := strings.Join(packages, " ")
	if got, _ := os.ReadFile(w.path(receipt)); string(got) == wanted {
		return nil
	}
	install := []string{"npm", "install", "--prefix", w.dir, "--ignore-scripts", "--no-audit", "--no-fund"}
	if _, err := w.run(ctx, w.dir, "", append(install, packages...)...); err != nil {
		return err
	}
	return w.write(receipt, []byte(wanted))
}
