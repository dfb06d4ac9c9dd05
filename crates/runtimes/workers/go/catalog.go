package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"strings"
)

const errAbsent = unsupported("Go's standard library does not have this algorithm")

var hashes = map[string]func() hash.Hash{
	"md5":        md5.New,
	"sha1":       sha1.New,
	"sha224":     sha256.New224,
	"sha256":     sha256.New,
	"sha384":     sha512.New384,
	"sha512":     sha512.New,
	"sha512-256": sha512.New512_256,
}

var blockCiphers = map[string]newBlock{
	"aes-128":  aes.NewCipher,
	"aes-192":  aes.NewCipher,
	"aes-256":  aes.NewCipher,
	"des":      des.NewCipher,
	"des-ede":  newTwoKeyTripleDES,
	"des-ede3": des.NewTripleDESCipher,
}

// A Go that has it replaces this.
var newPBKDF2 = func(func() hash.Hash, int) (primitive, error) {
	return nil, unsupported("Go's standard library has PBKDF2 from release 1.24")
}

func newTwoKeyTripleDES(key []byte) (cipher.Block, error) {
	var tripled [24]byte
	copy(tripled[copy(tripled[:], key):], key)
	return des.NewTripleDESCipher(tripled[:])
}

func newPrimitive(j *job) (primitive, error) {
	if j.algorithm == "null" {
		return null{}, nil
	}
	if j.class == "kdf" {
		newHash := hashes[strings.TrimPrefix(j.algorithm, "pbkdf2-")]
		if newHash == nil {
			return nil, errAbsent
		}
		return newPBKDF2(newHash, j.iterations)
	}
	if newHash := hashes[strings.TrimPrefix(j.algorithm, "hmac-")]; newHash != nil {
		if j.tagBytes > newHash().Size() {
			return nil, unsupported("the digest is not that long")
		}
		return &digest{newHash: newHash, isHMAC: j.class == "mac"}, nil
	}
	dash := strings.LastIndex(j.algorithm, "-")
	newBlock := blockCiphers[strings.TrimSuffix(j.algorithm[:dash+1], "-")]
	if newBlock == nil {
		return nil, errAbsent
	}
	made := newMode(j, newBlock, j.algorithm[dash+1:])
	if made == nil {
		return nil, errAbsent
	}
	if block, err := newBlock(j.key); err != nil || j.class == "cipher" && len(j.iv) != block.BlockSize() {
		return nil, unsupported("Go does not take a key or IV of this length")
	}
	return made, nil
}

// Go has no ECB.
func newMode(j *job, newBlock newBlock, mode string) primitive {
	switch {
	case mode == "gcm":
		return &gcm{job: j, newBlock: newBlock}
	case mode == "cbc" && j.decrypts:
		return &cbc{newBlock: newBlock, newMode: cipher.NewCBCDecrypter, iv: j.iv}
	case mode == "cbc":
		return &cbc{newBlock: newBlock, newMode: cipher.NewCBCEncrypter, iv: j.iv}
	case mode == "cfb" && j.decrypts:
		return &keyStream{newBlock: newBlock, newStream: cipher.NewCFBDecrypter}
	case mode == "cfb":
		return &keyStream{newBlock: newBlock, newStream: cipher.NewCFBEncrypter}
	case mode == "ofb":
		return &keyStream{newBlock: newBlock, newStream: cipher.NewOFB}
	case mode == "ctr":
		return &keyStream{newBlock: newBlock, newStream: cipher.NewCTR}
	}
	return nil
}
