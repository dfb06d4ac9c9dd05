//go:build go1.24

package main

import (
	"crypto/sha3"
	"hash"
)

func init() {
	hashes["sha3-224"] = func() hash.Hash { return sha3.New224() }
	hashes["sha3-256"] = func() hash.Hash { return sha3.New256() }
	hashes["sha3-384"] = func() hash.Hash { return sha3.New384() }
	hashes["sha3-512"] = func() hash.Hash { return sha3.New512() }
	families["shake128"] = func(*job) (primitive, error) { return shake{sha3.NewSHAKE128()}, nil }
	families["shake256"] = func(*job) (primitive, error) { return shake{sha3.NewSHAKE256()}, nil }
}

type shake struct{ sponge *sha3.SHAKE }

func (shake) setKey([]byte) error { return nil }

func (s shake) message(_, input, output []byte) error {
	s.sponge.Reset()
	s.sponge.Write(input)
	_, err := s.sponge.Read(output)
	return err
}
