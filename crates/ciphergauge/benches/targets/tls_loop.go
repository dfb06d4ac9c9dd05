// As tls_loop.c, in Go. Each side is a goroutine, whose stopwatch stands still while it waits for the other.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"runtime"
	"time"
)

// A round is long enough to hold a collection.
const rounds, handshakes = 40, 60

type end struct {
	net.Conn
	in, out chan []byte
	rest    []byte
	since   time.Time
	spent   time.Duration
}

func (e *end) Write(data []byte) (int, error) {
	e.out <- append([]byte(nil), data...)
	return len(data), nil
}

func (e *end) Read(buffer []byte) (int, error) {
	if len(e.rest) == 0 {
		e.spent += time.Since(e.since)
		e.rest = <-e.in
		e.since = time.Now()
	}
	if len(e.rest) == 0 {
		return 0, io.EOF
	}
	count := copy(buffer, e.rest)
	e.rest = e.rest[count:]
	return count, nil
}

// tickets takes a client's tickets, and never offers one again.
type tickets struct{}

func (tickets) Get(string) (*tls.ClientSessionState, bool) { return nil, false }
func (tickets) Put(string, *tls.ClientSessionState)        {}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shakeHands(serverConfig, clientConfig *tls.Config) [2]time.Duration {
	up, down := make(chan []byte, 8), make(chan []byte, 8)
	server, client := &end{in: up, out: down}, &end{in: down, out: up, since: time.Now()}
	go func() {
		server.since = time.Now()
		must(0, tls.Server(server, serverConfig).Handshake())
		server.spent += time.Since(server.since)
		close(down)
	}()
	conn := tls.Client(client, clientConfig)
	must(0, conn.Handshake())
	if _, err := conn.Read(make([]byte, 1)); err == nil {
		panic("the server sent data")
	}
	return [2]time.Duration{server.spent, client.spent + time.Since(client.since)}
}

func main() {
	runtime.GOMAXPROCS(1)
	roots, groups := x509.NewCertPool(), []tls.CurveID{tls.X25519}
	roots.AppendCertsFromPEM(must(os.ReadFile(os.Args[1])))
	own := []tls.Certificate{must(tls.LoadX509KeyPair(os.Args[2], os.Args[3]))}
	server := &tls.Config{Certificates: own, CurvePreferences: groups}
	client := &tls.Config{RootCAs: roots, ServerName: "server.test", CurvePreferences: groups, ClientSessionCache: tickets{}}
	best := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for range rounds {
		var spent [2]time.Duration
		began, done := time.Now(), make(chan [2]time.Duration)
		for range handshakes {
			// As net/http dials.
			go func() { done <- shakeHands(server, client) }()
			each := <-done
			spent[0], spent[1] = spent[0]+each[0], spent[1]+each[1]
		}
		// The collector also works while both sides wait, and they share that.
		whole := float64(time.Since(began)) / float64(spent[0]+spent[1])
		for side := range best {
			best[side] = min(best[side], time.Duration(whole*float64(spent[side])))
		}
	}
	fmt.Println(best[0].Nanoseconds()/handshakes, best[1].Nanoseconds()/handshakes)
}
