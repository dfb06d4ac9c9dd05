//go:build go1.23

package main

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"time"
)

const (
	// The other side reads or writes this much at once, so that its turns seldom interrupt the timed calls.
	backlogBytes       = 256 << 10
	weighedConnections = 48
	// A handshake takes five.
	mostTurns = 12
)

func init() { newTLSLane = newConnectionLane }

// A tlsLane plays both sides of a connection, and keeps apart the time of the one that is not timed.
type tlsLane struct {
	*job
	configs       [2]*tls.Config
	tickets       *latestTicket
	sent          [2]pipe
	timed         side
	peerTime      time.Duration
	open          [2]*tls.Conn
	handshake     [2][]byte
	message, read []byte
	unread        int
	recordBytes   int
}

func newConnectionLane(j *job, payload []byte) (lane, error) {
	var parts [7][]byte
	for index := range parts {
		length := 4 + binary.BigEndian.Uint32(payload)
		parts[index], payload = payload[4:length], payload[length:]
	}
	l := &tlsLane{job: j, timed: server, message: parts[6], read: make([]byte, len(parts[6]))}
	l.tickets = &latestTicket{resumes: j.operation == "accept-resumed" || j.operation == "connect-resumed"}
	if j.operation == "connect" || j.operation == "connect-resumed" {
		l.timed = client
	}
	var err error
	if l.configs, err = configure(j, parts[0:3], parts[3:6], l.tickets); err != nil {
		return nil, err
	}
	switch {
	case l.carriesData() && len(l.message) == 0:
		return nil, unsupported("TLS sends no empty message")
	case l.carriesData() || l.tickets.resumes:
		l.open, err = l.shake()
		l.keepHandshake()
	}
	return l, err
}

func (l *tlsLane) carriesData() bool { return l.operation == "encrypt" || l.operation == "decrypt" }
func (l *tlsLane) allocates() bool   { return !l.carriesData() }
func (l *tlsLane) begin(_, _ int)    {}
func (l *tlsLane) end()              {}

func (l *tlsLane) takePeerTime() (spent time.Duration) {
	spent, l.peerTime = l.peerTime, 0
	return spent
}

func (l *tlsLane) as(who side, work func() error) error {
	if who == l.timed {
		return work()
	}
	began := time.Now()
	err := work()
	l.peerTime += time.Since(began)
	return err
}

func (l *tlsLane) call(first, end int) (err error) {
	for call := first; call < end && err == nil; call++ {
		switch l.operation {
		case "encrypt":
			if len(l.sent[server].bytes) >= backlogBytes {
				err = l.as(client, l.drain)
			}
			err = errors.Join(err, l.write(server))
		case "decrypt":
			if l.unread == 0 {
				err = l.as(client, l.fill)
			}
			err = errors.Join(err, l.receive(server))
		default:
			_, err = l.shake()
		}
	}
	return err
}

// shake leaves the pipes holding all that was sent.
func (l *tlsLane) shake() (conns [2]*tls.Conn, err error) {
	l.sent[client].clear()
	l.sent[server].clear()
	l.tickets.arrived = 0
	var parties [2]*party
	defer func() {
		for _, p := range parties {
			if p != nil {
				p.stop()
			}
		}
	}()
	for turn := 0; turn < mostTurns && err == nil; turn++ {
		who := side(turn % 2)
		if turn > 1 && parties[client].isDone && parties[server].isDone && l.sent[server].isEmpty() {
			return [2]*tls.Conn{parties[client].conn, parties[server].conn}, nil
		}
		err = l.as(who, func() error {
			if turn < 2 {
				parties[who] = newParty(who, l.configs[who], &l.sent[1-who], &l.sent[who])
			}
			return parties[who].advance()
		})
	}
	return conns, cmp.Or(err, errors.New("the handshake did not end"))
}

func (l *tlsLane) keepHandshake() {
	for who := range l.sent {
		l.handshake[who] = clone(l.sent[who].bytes)
		l.sent[who].clear()
	}
}

func (l *tlsLane) write(who side) error {
	before := len(l.sent[who].bytes)
	_, err := l.open[who].Write(l.message)
	l.recordBytes = len(l.sent[who].bytes) - before
	l.unread++
	return err
}

func (l *tlsLane) receive(who side) error {
	_, err := io.ReadFull(l.open[who], l.read)
	l.unread--
	return err
}

func (l *tlsLane) fill() (err error) {
	l.sent[client].clear()
	for err == nil && len(l.sent[client].bytes) < backlogBytes {
		err = l.write(client)
	}
	return err
}

func (l *tlsLane) drain() (err error) {
	for err == nil && l.unread > 0 {
		if err = l.receive(client); err == nil && !bytes.Equal(l.read, l.message) {
			err = errors.New("wrong answer: a message arrived changed")
		}
	}
	l.sent[server].clear()
	return err
}

func (l *tlsLane) takeOutput() (output []byte) {
	if !l.carriesData() {
		l.keepHandshake()
	} else if l.operation == "encrypt" && l.drain() != nil {
		return nil
	}
	number := func(value int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(value)) }
	parts := [][]byte{l.handshake[client], l.handshake[server], number(l.tickets.arrived), l.read, number(l.recordBytes)}
	for _, part := range parts {
		output = append(append(output, number(len(part))...), part...)
	}
	clear(l.read)
	return output
}

// weigh gives the heap that the timed side keeps for a connection that is open and idle.
func (l *tlsLane) weigh() (int, error) {
	heap := func() int {
		var statistics runtime.MemStats
		// The second collection empties the pools of buffers.
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&statistics)
		return int(statistics.HeapAlloc)
	}
	kept := make([]*tls.Conn, weighedConnections)
	for index := range kept {
		conns, err := l.shake()
		if err != nil {
			return 0, err
		}
		kept[index] = conns[l.timed]
	}
	withThem := heap()
	clear(kept)
	return max(withThem-heap(), 0) / len(kept), nil
}
