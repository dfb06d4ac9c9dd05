//go:build go1.24

package main

import (
	"crypto/hkdf"
	"crypto/pbkdf2"
	"strings"
)

func init() {
	families["pbkdf2"], families["hkdf"] = newDerivation, newDerivation
}

func newDerivation(j *job) (primitive, error) {
	family, name, _ := strings.Cut(j.algorithm, "-")
	newHash, info := hashes[name], string(j.aad)
	if newHash == nil {
		return nil, errAbsent
	}
	return derivation(func(salt, password []byte, length int) ([]byte, error) {
		if family == "hkdf" {
			return hkdf.Key(newHash, password, salt, info, length)
		}
		return pbkdf2.Key(newHash, string(password), salt, j.iterations, length)
	}), nil
}
