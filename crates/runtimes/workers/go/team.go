package main

import (
	"bytes"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A team is a prepared case: a lane for each thread.
type team struct {
	job   *job
	lanes []lane
	cores []int
}

func newTeam(asked *request) (*team, error) {
	t := &team{job: newJob(asked), cores: asked.numbers("cores")}
	for len(t.lanes) == 0 || len(t.lanes) < asked.number("threads") {
		l, err := newLane(t.job, asked.payload)
		if err != nil {
			return nil, err
		}
		t.lanes = append(t.lanes, l)
	}
	if len(t.lanes) > runtime.GOMAXPROCS(0) {
		return nil, unsupported("Go runs no more threads at once than GOMAXPROCS")
	}
	return t, nil
}

// usage is what a thread has lost to other work.
type usage struct{ waitedNs, switches int64 }

type span struct {
	began, ended time.Time
	peer         time.Duration
	lost         usage
	err          error
}

// A barrier spins, since waking a sleeping thread would cost more than many a call.
type barrier struct {
	members  int64
	arrivals atomic.Int64
}

func (b *barrier) wait() {
	full := (b.arrivals.Add(1) + b.members - 1) / b.members * b.members
	for b.arrivals.Load() < full {
		yieldCore()
	}
}

// peerTime is what the other side has taken since this was last asked.
func peerTime(l lane) time.Duration {
	if both, isConnection := l.(connection); isConnection {
		return both.takePeerTime()
	}
	return 0
}

func timeLane(l lane, start *barrier, first, warm, calls int) (s span) {
	l.begin(first, warm+calls)
	start.wait()
	before := threadUsage()
	s.err = l.call(0, warm)
	peerTime(l)
	start.wait()
	s.began = time.Now()
	if s.err == nil {
		s.err = l.call(warm, warm+calls)
	}
	s.ended, s.peer = time.Now(), peerTime(l)
	after := threadUsage()
	s.lost = usage{after.waitedNs - before.waitedNs, after.switches - before.switches}
	l.end()
	return s
}

func (t *team) time(first, warm, calls int) (reply, error) {
	if t.lanes[0].allocates() || t.job.isPublicKey() {
		keepCollectorAway()
	}
	spans, start := make([]span, len(t.lanes)), &barrier{members: int64(len(t.lanes))}
	var others sync.WaitGroup
	for index := 1; index < len(spans); index++ {
		others.Add(1)
		go func(index int) {
			defer others.Done()
			// Never unlocked, so the pinned thread ends with this goroutine.
			runtime.LockOSThread()
			if index < len(t.cores) {
				pin(t.cores[index])
			}
			spans[index] = timeLane(t.lanes[index], start, first, warm, calls)
		}(index)
	}
	spans[0] = timeLane(t.lanes[0], start, first, warm, calls)
	others.Wait()
	whole := span{began: spans[0].began, ended: spans[0].ended}
	for _, s := range spans {
		if s.err != nil {
			return reply{}, s.err
		}
		if s.began.Before(whole.began) {
			whole.began = s.began
		}
		if s.ended.After(whole.ended) {
			whole.ended = s.ended
		}
		if s.lost.waitedNs > whole.lost.waitedNs {
			whole.lost.waitedNs = s.lost.waitedNs
		}
		whole.lost.switches += s.lost.switches
	}
	var own time.Duration
	for _, s := range spans {
		if spent := s.ended.Sub(whole.began) - s.peer; spent > own {
			own = spent
		}
	}
	ns, wholeNs := own.Nanoseconds(), whole.ended.Sub(whole.began).Nanoseconds()
	// A wait falls on either side, in about the shares of their time.
	waitedNs := int64(float64(whole.lost.waitedNs) * float64(ns) / float64(wholeNs+1))
	timed := ok().with("ns", ns).with("peer_ns", wholeNs-ns).with("cpu_ns", ns-waitedNs)
	return timed.with("switches", whole.lost.switches), nil
}

func (t *team) output() (reply, error) {
	first := t.lanes[0].takeOutput()
	for _, other := range t.lanes[1:] {
		if !bytes.Equal(other.takeOutput(), first) && !t.job.isPublicKey() && t.job.class != "tls" {
			return reply{}, errors.New("its threads gave different answers for one message")
		}
	}
	return reply{ok().text, first}, nil
}
