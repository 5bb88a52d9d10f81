package headroom

import (
	"os"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func percent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionIsPutOff(t *testing.T) {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.NumGC > 0 || os.Getenv("GOGC") != "" {
		t.Skip("needs a fresh process with the usual setting")
	}
	if percent() != roomy {
		t.Errorf("the program starts at %d%%", percent())
	}
	runtime.GC()
	for deadline := time.Now().Add(time.Minute); percent() != usual; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it stays at %d%%", percent())
		}
	}
	if replace(roomy, 50); percent() != usual {
		t.Error("another's choice was replaced")
	}
}
