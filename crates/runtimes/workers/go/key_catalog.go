package main

import (
	"crypto"
	"crypto/elliptic"
	"hash"
	"strconv"
	"strings"
)

// The files for later releases of Go put theirs in.
var keyHolders = map[string]func() keyHolder{
	"ed25519": func() keyHolder { return &edwards{} },
}

var absentKeyHolders = map[string]unsupported{
	"x25519":      "Go's standard library has crypto/ecdh from release 1.20",
	"ecdh-p256":   "Go's standard library has crypto/ecdh from release 1.20",
	"ecdh-p384":   "Go's standard library has crypto/ecdh from release 1.20",
	"ml-kem-768":  "Go's standard library has ML-KEM from release 1.24",
	"ml-kem-1024": "Go's standard library has ML-KEM from release 1.24",
}

var ecdsaCurves = map[string]func() elliptic.Curve{
	"ecdsa-p256": elliptic.P256,
	"ecdsa-p384": elliptic.P384,
	"ecdsa-p521": elliptic.P521,
}

var signatureHashes = map[string]crypto.Hash{
	"sha1":   crypto.SHA1,
	"sha224": crypto.SHA224,
	"sha256": crypto.SHA256,
	"sha384": crypto.SHA384,
	"sha512": crypto.SHA512,
}

func newKeyHolder(j *job) (keyHolder, error) {
	if newHolder := keyHolders[j.algorithm]; newHolder != nil {
		return newHolder(), nil
	}
	if reason, isKnown := absentKeyHolders[j.algorithm]; isKnown {
		return nil, reason
	}
	family, rest, _ := strings.Cut(j.algorithm, "-")
	size, padding, _ := strings.Cut(rest, "-")
	bits, _ := strconv.Atoi(size)
	hashID, isHashed := signatureHashes[j.hash]
	switch curve := ecdsaCurves[j.algorithm]; {
	case family == "rsa" && padding == "oaep":
		return &rsaOAEP{rsaKeys{bits: bits}, crypto.SHA256.New()}, nil
	case family == "rsa" && isHashed:
		return &rsaSigner{rsaKeys{bits: bits}, newHasher(hashID), padding == "pss"}, nil
	case curve != nil && isHashed:
		return &ecdsaSigner{curve: curve(), hasher: newHasher(hashID)}, nil
	case family == "ml" && size == "dsa":
		return nil, unsupported("the worker has no ML-DSA, since Go up to 1.26 has no public package for it")
	}
	return nil, errAbsent
}

// A hasher gives the digest that RSA and ECDSA sign.
type hasher struct {
	id   crypto.Hash
	hash hash.Hash
	sum  [64]byte
}

func newHasher(id crypto.Hash) *hasher { return &hasher{id: id, hash: id.New()} }

func (h *hasher) digest(message []byte) []byte {
	h.hash.Reset()
	h.hash.Write(message)
	return h.hash.Sum(h.sum[:0])
}
