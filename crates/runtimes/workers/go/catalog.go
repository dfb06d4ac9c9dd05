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

var errAbsent = unsupported("Go's standard library does not have this algorithm")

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

// The files for later releases of Go put theirs in, by the first word of an algorithm's name.
var families = map[string]func(*job) (primitive, error){}

// The build with golang.org/x/crypto replaces these.
var (
	library        = "Go"
	packageVersion string
	capabilities   = "fresh_key,in_place,stream,threads,feed,public_key,derive,tls"
	ofTheLibrary   = ofTheStandardLibrary
)

func newTwoKeyTripleDES(key []byte) (cipher.Block, error) {
	var tripled [24]byte
	copy(tripled[copy(tripled[:], key):], key)
	return des.NewTripleDESCipher(tripled[:])
}

func newPrimitive(j *job) (primitive, error) {
	if j.algorithm == "null" {
		return null{}, nil
	}
	return ofTheLibrary(j)
}

// A derivation is a KDF. Its message is the password, and its IV the salt.
type derivation func(salt, password []byte, length int) ([]byte, error)

func (derivation) setKey([]byte) error { return nil }

func (derive derivation) message(salt, password, output []byte) error {
	derived, err := derive(salt, password, len(output))
	copy(output, derived)
	return declined(err)
}

func ofTheStandardLibrary(j *job) (primitive, error) {
	family, _, _ := strings.Cut(j.algorithm, "-")
	if newMember := families[family]; newMember != nil {
		return newMember(j)
	}
	if family == "pbkdf2" || family == "hkdf" || strings.HasPrefix(family, "shake") {
		return nil, unsupported("Go's standard library has it from release 1.24")
	}
	return hashOrCipher(j)
}

func hashOrCipher(j *job) (primitive, error) {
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
		return &gcm{authenticated{job: j}, newBlock}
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
