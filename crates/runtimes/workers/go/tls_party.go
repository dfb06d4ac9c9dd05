//go:build go1.23

package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"iter"
	"net"
	"os"
	"runtime"
	"strings"
)

type side int

const (
	client side = iota
	server
)

// A pipe holds the bytes that one side has sent.
type pipe struct {
	bytes []byte
	taken int
}

func (p *pipe) isEmpty() bool { return p.taken == len(p.bytes) }
func (p *pipe) clear()        { p.bytes, p.taken = p.bytes[:0], 0 }

// A wire is a connection through memory. Only Read and Write are ever called.
type wire struct {
	net.Conn
	incoming, outgoing *pipe
	// wait gives the other side its turn, during a handshake.
	wait func(struct{}) bool
}

func (w *wire) Write(data []byte) (int, error) {
	w.outgoing.bytes = append(w.outgoing.bytes, data...)
	return len(data), nil
}

func (w *wire) Read(buffer []byte) (int, error) {
	for w.incoming.isEmpty() {
		if w.wait == nil || !w.wait(struct{}{}) {
			return 0, os.ErrDeadlineExceeded
		}
	}
	count := copy(buffer, w.incoming.bytes[w.incoming.taken:])
	w.incoming.taken += count
	return count, nil
}

// A party is one side of a handshake. Go's blocks, so it runs as a coroutine on the caller's thread. As a server's
// goroutine does, that begins with a small stack and grows it.
type party struct {
	who    side
	conn   *tls.Conn
	wire   *wire
	resume func() (struct{}, bool)
	stop   func()
	isDone bool
	err    error
}

func newParty(who side, config *tls.Config, incoming, outgoing *pipe) *party {
	p := &party{who: who, wire: &wire{incoming: incoming, outgoing: outgoing}}
	if who == client {
		p.conn = tls.Client(p.wire, config)
	} else {
		p.conn = tls.Server(p.wire, config)
	}
	p.resume, p.stop = iter.Pull(func(yield func(struct{}) bool) {
		p.wire.wait = yield
		p.err = p.conn.Handshake()
		p.wire.wait, p.isDone = nil, true
	})
	return p
}

func (p *party) advance() error {
	p.resume()
	if p.isDone && p.err == nil && p.who == client {
		// Tickets arrive after the handshake, and may have been read from the wire with its last flight.
		if _, err := p.conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
	return p.err
}

// A latestTicket is a client's cache of sessions.
type latestTicket struct {
	resumes bool
	session *tls.ClientSessionState
	arrived int
}

func (t *latestTicket) Get(string) (*tls.ClientSessionState, bool) {
	return t.session, t.resumes && t.session != nil
}

func (t *latestTicket) Put(_ string, session *tls.ClientSessionState) {
	t.session = session
	t.arrived++
}

// Each side's credentials are its authority, its certificate and its key; empty if it has none.
func configure(j *job, ofServer, ofClient [][]byte, tickets *latestTicket) (configs [2]*tls.Config, err error) {
	// Go 1.23 knows a draft of the hybrid under another number.
	if j.group > 0xff && strings.HasPrefix(runtime.Version(), "go1.23") {
		return configs, unsupported("Go has X25519MLKEM768 from release 1.24")
	}
	// A module for an older release has the hybrid switched off.
	if settings := os.Getenv("GODEBUG"); j.group > 0xff && !strings.Contains(settings, "tlsmlkem") {
		if err := os.Setenv("GODEBUG", "tlsmlkem=1,"+settings); err != nil {
			return configs, err
		}
	}
	common := &tls.Config{
		MinVersion:       uint16(j.version),
		MaxVersion:       uint16(j.version),
		CipherSuites:     []uint16{uint16(j.suite)},
		CurvePreferences: []tls.CurveID{tls.CurveID(j.group)},
		// Otherwise the first records of a connection are cut short.
		DynamicRecordSizingDisabled: true,
	}
	if j.version == tls.VersionTLS12 {
		// It takes an ECDSA certificate only if its curve is offered.
		common.CurvePreferences = append(common.CurvePreferences, tls.CurveP256)
	}
	configs = [2]*tls.Config{common, common.Clone()}
	configs[client].ServerName, configs[client].ClientSessionCache = "server.test", tickets
	configs[client].RootCAs, err = present(configs[server], ofServer)
	if err == nil && len(ofClient[0]) > 0 {
		configs[server].ClientAuth = tls.RequireAndVerifyClientCert
		configs[server].ClientCAs, err = present(configs[client], ofClient)
	}
	return configs, err
}

// present gives a side its certificate, and returns what the other side is to trust.
func present(config *tls.Config, credentials [][]byte) (*x509.CertPool, error) {
	authority, first := x509.ParseCertificate(credentials[0])
	leaf, second := x509.ParseCertificate(credentials[1])
	key, third := x509.ParsePKCS8PrivateKey(credentials[2])
	if err := errors.Join(first, second, third); err != nil {
		return nil, unsupported("Go does not take such a certificate")
	}
	config.Certificates = []tls.Certificate{{Certificate: credentials[1:2], PrivateKey: key, Leaf: leaf}}
	trusted := x509.NewCertPool()
	trusted.AddCert(authority)
	return trusted, nil
}
