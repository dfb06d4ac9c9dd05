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
}
