package main

import (
	"bytes"
	"time"
)

const errCannotBeFed = unsupported("only ciphers without a tag and hashes can be fed")

// A messageLane is one thread's primitive and buffers.
type messageLane struct {
	*job
	primitive     primitive
	streamer      streamer
	keys, ivs     varying
	input, output []byte
	outputBytes   int
	// The distance between the copies of an AEAD that decrypts in place.
	stride int
}

func newMessageLane(j *job, payload []byte) (*messageLane, error) {
	made, err := newPrimitive(j)
	if err != nil {
		return nil, err
	}
	if err := made.setKey(j.key); err != nil {
		return nil, declined(err)
	}
	l := &messageLane{job: j, primitive: made, input: clone(payload), outputBytes: len(payload) + j.tagBytes}
	l.keys.bytes, l.ivs.bytes = clone(j.key), clone(j.iv)
	if l.streamer, _ = made.(streamer); j.streams && l.streamer == nil {
		return nil, unsupported("Go's AEADs take only whole messages")
	}
	if j.isDigest() || j.class == "kdf" {
		l.outputBytes = j.tagBytes
	} else if j.opens() {
		if l.outputBytes = len(payload) - j.tagBytes; l.outputBytes < 0 {
			return nil, errRefused
		}
	}
	// Unlike make, this touches every page.
	l.output = bytes.Repeat([]byte{1}, l.outputBytes)
	return l, nil
}

func (l *messageLane) allocates() bool {
	_, isKeyStream := l.primitive.(*keyStream)
	return l.freshKey || isKeyStream && !l.streams
}

func (l *messageLane) begin(_, calls int) {
	switch {
	case l.inPlace && l.opens():
		l.output, l.stride = l.output[:0], len(l.input)
		for call := 0; call < calls; call++ {
			l.output = append(l.output, l.input...)
		}
	case l.inPlace:
		copy(l.output, l.input)
	}
	if l.streams {
		l.streamer.start(l.iv)
	}
}

func (l *messageLane) call(first, end int) (err error) {
	input, output, variesIV := l.input, l.output, l.class == "aead" && !l.decrypts
	if hasher, isHasher := l.primitive.(*digest); isHasher && !l.streams && !l.freshKey && !l.inPlace {
		hasher.messages(end-first, input, output)
		return nil
	}
	for call := first; call < end && err == nil; call++ {
		if l.inPlace {
			output = l.output[call*l.stride:]
			input = output[:len(l.input)]
		}
		if l.streams {
			err = l.streamer.piece(input, output)
			continue
		}
		iv := l.iv
		if variesIV {
			iv = l.ivs.forCall(call)
		}
		if l.freshKey && l.decrypts {
			err = l.primitive.setKey(l.key)
		} else if l.freshKey {
			err = l.primitive.setKey(l.keys.forCall(call))
		}
		if err == nil {
			err = l.primitive.message(iv, input, output)
		}
	}
	return err
}

func (l *messageLane) end() {
	if l.streams {
		l.streamer.finish(l.output)
	}
}

func (l *messageLane) takeOutput() []byte {
	last := l.output
	if l.stride > 0 {
		last = last[len(last)-l.stride:]
	}
	taken := clone(last[:l.outputBytes])
	for at := range l.output {
		l.output[at] = 0
	}
	return taken
}

func (l *messageLane) feed(asked *request) (reply, error) {
	if l.streamer == nil {
		return reply{}, errCannotBeFed
	}
	output, began := asked.payload, time.Now()
	if asked.flag("start") {
		l.streamer.start(asked.hex("iv"))
	}
	err := l.streamer.piece(asked.payload, output)
	if l.isDigest() && asked.flag("finish") {
		output = l.output
		l.streamer.finish(output)
	} else if l.isDigest() {
		output = nil
	}
	return reply{ok().text, output}.with("ns", time.Since(began).Nanoseconds()), err
}
