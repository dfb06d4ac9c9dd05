//go:build go1.24

package main

import (
	"crypto/pbkdf2"
	"hash"
)

func init() {
	newPBKDF2 = func(newHash func() hash.Hash, iterations int) (primitive, error) {
		return derivation{newHash, iterations}, nil
	}
}

type derivation struct {
	newHash    func() hash.Hash
	iterations int
}

func (derivation) setKey([]byte) error { return nil }

func (d derivation) message(salt, password, output []byte) error {
	derived, err := pbkdf2.Key(d.newHash, string(password), salt, d.iterations, len(output))
	copy(output, derived)
	return declined(err)
}
