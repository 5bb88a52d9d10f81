//go:build unix

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// cost is what one run took.
type cost struct {
	wall, cpu time.Duration
	megabytes int64
}

// job runs once, and returns its cost.
type job func() (cost, error)

func costOf(cmd *exec.Cmd, wall time.Duration) cost {
	state := cmd.ProcessState
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // its type differs by platform
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return cost{wall, state.UserTime() + state.SystemTime(), peak / 1e6}
}

// timed runs commands one after another. Their output goes to a file, since git and rg do less for /dev/null.
func (b *bench) timed(commands ...*exec.Cmd) (total cost, err error) {
	out, err := os.Create(b.outputPath())
	if err != nil {
		return total, err
	}
	defer out.Close() //nolint:errcheck // only the commands write to it
	for _, cmd := range commands {
		var complaint bytes.Buffer
		cmd.Stdout, cmd.Stderr = out, &complaint
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return total, fmt.Errorf("%s: %w: %s", cmd, err, &complaint)
		}
		c := costOf(cmd, time.Since(start))
		total = cost{total.wall + c.wall, total.cpu + c.cpu, max(total.megabytes, c.megabytes)}
	}
	return total, nil
}

func (b *bench) outputPath() string { return filepath.Join(b.work, "output") }
func (b *bench) cacheDir() string   { return filepath.Join(b.work, "cache") }

func (b *bench) command(t *tree, args ...string) *exec.Cmd {
	cmd := t.command(b.ripple, args...)
	cmd.Env = []string{"XDG_CACHE_HOME=" + b.cacheDir(), "HOME=" + b.work, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color"}
	return cmd
}

func (b *bench) plain(t *tree, args ...string) job {
	return func() (cost, error) { return b.timed(b.command(t, args...)) }
}

// cold empties the cache before each run.
func (b *bench) cold(run job) job {
	return func() (cost, error) {
		if err := os.RemoveAll(b.cacheDir()); err != nil {
			return cost{}, err
		}
		return run()
	}
}

func (b *bench) impact(t *tree) job {
	return func() (cost, error) {
		c, err := b.plain(t, "impact", "--depth", "1", "--json")()
		if err != nil {
			return c, err
		}
		answer, err := os.ReadFile(b.outputPath())
		if err == nil && (!bytes.Contains(answer, []byte(`"partial": false`)) || !bytes.Contains(answer, []byte(`"change": "body"`))) {
			err = fmt.Errorf("the answer in %s is partial, or lacks the change", b.outputPath())
		}
		return c, err
	}
}

// runPeer runs the other tool with a home of its own and its telemetry off, and then removes what it wrote.
func (b *bench) runPeer(t *tree) job {
	return func() (cost, error) {
		cmd := t.command("sh", "-c", b.peer)
		cmd.Env = append(os.Environ(), "HOME="+b.work, "DO_NOT_TRACK=1")
		c, err := b.timed(cmd)
		if err != nil {
			return c, err
		}
		if _, err := t.git("clean", "-xdff"); err != nil {
			return c, err
		}
		return c, t.change()
	}
}

// firstFrame starts the explorer in a terminal that answers nothing, and stops it once an added line is drawn.
func (b *bench) firstFrame(t *tree) job {
	return func() (cost, error) {
		cmd, start := b.command(t), time.Now()
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 160, Rows: 50})
		if err != nil {
			return cost{}, err
		}
		defer terminal.Close() //nolint:errcheck // only read
		patience := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		defer patience.Stop()
		var drawn []byte
		for buffer := make([]byte, 64<<10); err == nil && !bytes.Contains(drawn, []byte(marker)); {
			var n int
			n, err = terminal.Read(buffer)
			drawn = append(drawn, buffer[:n]...)
		}
		wall := time.Since(start)
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it was killed
		if err != nil {
			return cost{}, errors.New("the explorer drew no hunk")
		}
		return costOf(cmd, wall), nil
	}
}

// medians runs jobs in turns, and returns the median times and the highest peak of each.
func medians(rounds int, jobs ...job) ([]cost, error) {
	runs := make([][]cost, len(jobs))
	for range rounds {
		for i, run := range jobs {
			c, err := run()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], c)
		}
	}
	result := make([]cost, len(jobs))
	for i, costs := range runs {
		result[i] = cost{
			wall:      ranked(costs, 0.5, func(c cost) time.Duration { return c.wall }).wall,
			cpu:       ranked(costs, 0.5, func(c cost) time.Duration { return c.cpu }).cpu,
			megabytes: ranked(costs, 1, func(c cost) int64 { return c.megabytes }).megabytes,
		}
	}
	return result, nil
}

// ranked returns the least item that a share of all items do not exceed.
func ranked[T any, K cmp.Ordered](items []T, share float64, key func(T) K) T {
	sorted := slices.SortedFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(key(a), key(b)) })
	return sorted[max(int(share*float64(len(items))+0.999)-1, 0)]
}
