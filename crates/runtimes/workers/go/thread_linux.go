package main

import (
	"math/bits"
	"os"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

// Time on the run queue went to other work. CPU time would also leave out the waits for the collector.
func threadUsage() (lost usage) {
	statistics, _ := os.ReadFile("/proc/thread-self/schedstat")
	if fields := strings.Fields(string(statistics)); len(fields) > 1 {
		lost.waitedNs, _ = strconv.ParseInt(fields[1], 10, 64)
	}
	var resources syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_THREAD, &resources) == nil {
		lost.switches = int64(resources.Nivcsw)
	}
	return lost
}

type coreSet [1024 / bits.UintSize]uint

var startingCores = ownCores()

func ownCores() (set coreSet) {
	set.pass(syscall.SYS_SCHED_GETAFFINITY, 0)
	return set
}

func (set *coreSet) pass(call uintptr, thread int) {
	// SAFETY: the set's true size is passed.
	syscall.RawSyscall(call, uintptr(thread), unsafe.Sizeof(*set), uintptr(unsafe.Pointer(set)))
}

func pin(core int) {
	var set coreSet
	set[core/bits.UintSize%len(set)] = 1 << (core % bits.UintSize)
	set.pass(syscall.SYS_SCHED_SETAFFINITY, 0)
}

// A pinned thread cannot move aside as it otherwise would, so the collector's threads are kept off its core.
// The kernel refuses an empty set, which leaves them as they are when there is no other core.
func keepCollectorAway() {
	others := startingCores
	for word, own := range ownCores() {
		others[word] &^= own
	}
	threads, _ := os.ReadDir("/proc/self/task")
	for _, entry := range threads {
		if thread, err := strconv.Atoi(entry.Name()); err == nil && thread != syscall.Gettid() {
			others.pass(syscall.SYS_SCHED_SETAFFINITY, thread)
		}
	}
}

// Not inlined, since a real call lets the collector stop a thread that spins here.
//
//go:noinline
func yieldCore() { syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
