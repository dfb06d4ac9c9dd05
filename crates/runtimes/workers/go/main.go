// The worker for Go: it answers requests until its input ends.
package main

import (
	"bufio"
	"errors"
	"log"
	"os"
	"runtime"
	"strings"
	"time"
)

// A batch this long holds several collections, wherever they amount to anything.
const collectedBatch = 10 * time.Millisecond

type unsupported string

func (reason unsupported) Error() string { return string(reason) }

var errRefused = errors.New("a tag, signature, ciphertext or public key was not accepted")

// declined passes on a library's complaint about a length or a key.
func declined(err error) error {
	if err == nil {
		return nil
	}
	return unsupported(err.Error())
}

func refusedUnless(isAccepted bool) error {
	if isAccepted {
		return nil
	}
	return errRefused
}

// Keeps main on the process's first thread, which is the one that gets pinned.
func init() { runtime.LockOSThread() }

func main() {
	replies, err := os.OpenFile(os.Getenv("CIPHERGAUGE_REPLIES"), os.O_WRONLY, 0)
	if err != nil {
		log.Fatal(err)
	}
	requests, cases := bufio.NewReader(os.Stdin), map[int]*team{}
	for {
		asked, err := readRequest(requests)
		if err != nil {
			return
		}
		answered, err := answer(cases, asked)
		if err != nil {
			answered = fault(err)
		}
		if err := answered.write(replies); err != nil {
			log.Fatal(err)
		}
	}
}

func fault(err error) reply {
	verb := "error\n"
	if errors.Is(err, errRefused) {
		verb = "refused\n"
	} else if errors.As(err, new(unsupported)) {
		verb = "unsupported\n"
	}
	return reply{text: verb}.with("reason", err)
}

func answer(cases map[int]*team, asked *request) (reply, error) {
	number := asked.number("case")
	switch asked.verb {
	case "hello":
		greeting := ok().with("protocol", 1).with("library", library).with("file", os.Args[0])
		version := strings.TrimPrefix(runtime.Version(), "go")
		if packageVersion != "" {
			version = packageVersion + " in Go " + version
		}
		return greeting.with("version", version).with("capabilities", capabilities), nil
	case "prepare":
		delete(cases, number)
		prepared, err := newTeam(asked)
		if err != nil {
			return reply{}, err
		}
		cases[number] = prepared
		if prepared.lanes[0].allocates() {
			return ok().with("batch_ns", collectedBatch.Nanoseconds()), nil
		}
		return ok(), nil
	case "release":
		delete(cases, number)
		return ok(), nil
	case "run":
		return cases[number].time(asked.number("first"), asked.number("warm"), asked.number("calls"))
	case "output":
		return cases[number].output()
	case "weigh":
		if weighed, isConnection := cases[number].lanes[0].(connection); isConnection {
			bytes, err := weighed.weigh()
			return ok().with("bytes", bytes), err
		}
	case "feed":
		if fed, takesMessages := cases[number].lanes[0].(*messageLane); takesMessages {
			return fed.feed(asked)
		}
		return reply{}, errCannotBeFed
	}
	return reply{}, unsupported("the worker does not know '" + asked.verb + "'")
}
