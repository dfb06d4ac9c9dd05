package main

import (
	"strings"
	"time"
)

type job struct {
	algorithm, class, operation, hash    string
	key, iv, aad                         []byte
	pair                                 keyPair
	tagBytes, messageBytes, iterations   int
	version, group, suite                int
	decrypts, streams, freshKey, inPlace bool
	parameter                            func(name string) int
}

func newJob(asked *request) *job {
	// A KDF's parameters and a signature's hash also come as fields.
	algorithm, _, _ := strings.Cut(asked.fields["algorithm"], ":")
	operation := asked.fields["operation"]
	return &job{
		algorithm:    algorithm,
		class:        asked.fields["class"],
		operation:    operation,
		hash:         asked.fields["hash"],
		key:          asked.hex("key"),
		iv:           asked.hex("iv"),
		aad:          asked.hex("aad"),
		pair:         keyPair{asked.hex("private"), asked.hex("public"), asked.hex("seed")},
		tagBytes:     asked.number("tag_bytes"),
		messageBytes: asked.number("message_bytes"),
		iterations:   asked.number("iterations"),
		version:      asked.number("version_code"),
		group:        asked.number("group_code"),
		suite:        asked.number("suite_code"),
		decrypts:     operation == "decrypt",
		streams:      operation == "stream",
		freshKey:     asked.flag("fresh_key"),
		inPlace:      asked.flag("in_place"),
		parameter:    asked.number,
	}
}

func (j *job) opens() bool    { return j.class == "aead" && j.decrypts }
func (j *job) isDigest() bool { return j.class == "hash" || j.class == "mac" }

func (j *job) isPublicKey() bool {
	return j.class == "signature" || j.class == "kem" || j.class == "agreement"
}

// A lane is one thread's part of a case.
type lane interface {
	// begin is the untimed start of a run of so many calls. Those that sign are numbered from first.
	begin(first, calls int)
	call(first, end int) error
	end()
	takeOutput() []byte
	// allocates says whether the calls leave enough garbage for the collector to show in their cost.
	allocates() bool
}

// A connection is a lane that also plays the side which is not timed.
type connection interface {
	takePeerTime() time.Duration
	weigh() (int, error)
}

// The files for later releases of Go replace it.
var newTLSLane = func(*job, []byte) (lane, error) {
	return nil, unsupported("the worker times TLS from release 1.23 of Go")
}

func newLane(j *job, payload []byte) (lane, error) {
	if j.class == "tls" {
		return newTLSLane(j, payload)
	}
	if j.isPublicKey() {
		return newKeyLane(j, payload)
	}
	return newMessageLane(j, payload)
}

// Call i sees varying bytes with i XORed into the last four, big-endian.
type varying struct {
	bytes   []byte
	applied uint32
}

func (v *varying) forCall(call int) []byte {
	change := v.applied ^ uint32(call)
	v.applied = uint32(call)
	for at := len(v.bytes) - 1; change != 0 && at >= 0; at, change = at-1, change>>8 {
		v.bytes[at] ^= byte(change)
	}
	return v.bytes
}

func clone(original []byte) []byte { return append([]byte{}, original...) }
