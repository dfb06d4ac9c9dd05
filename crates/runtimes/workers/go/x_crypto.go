//go:build xcrypto

package main

import (
	"crypto/cipher"
	"encoding/binary"
	"hash"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
	"golang.org/x/crypto/blowfish"
	"golang.org/x/crypto/chacha20"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/crypto/scrypt"
	"golang.org/x/crypto/twofish"
)

func init() {
	library, capabilities, ofTheLibrary = "golang.org/x/crypto", "fresh_key,in_place,stream,threads,feed,derive", ofXCrypto
	errAbsent = unsupported("golang.org/x/crypto does not have this algorithm, or it is not called")
}

var unkeyed = map[string]func(key []byte) (hash.Hash, error){"blake2b": blake2b.New512, "blake2s": blake2s.New256}

func ofXCrypto(j *job) (primitive, error) {
	family, _, _ := strings.Cut(j.algorithm, "-")
	mode := j.algorithm[strings.LastIndex(j.algorithm, "-")+1:]
	switch {
	case unkeyed[family] != nil:
		newHash := func() hash.Hash { made, _ := unkeyed[family](nil); return made }
		return &digest{newHash: newHash}, nil
	case j.algorithm == "chacha20-poly1305" && len(j.iv) == chacha20poly1305.NonceSize && j.tagBytes == chacha20poly1305.Overhead:
		return &withPoly1305{authenticated{job: j}, chacha20poly1305.New}, nil
	case j.algorithm == "xchacha20-poly1305" && len(j.iv) == chacha20poly1305.NonceSizeX && j.tagBytes == chacha20poly1305.Overhead:
		return &withPoly1305{authenticated{job: j}, chacha20poly1305.NewX}, nil
	case j.algorithm == "chacha20" && len(j.iv) == 4+chacha20.NonceSize:
		return &chaCha20{}, nil
	case family == "blowfish" && len(j.iv) == blowfish.BlockSize:
		return newMode(j, func(key []byte) (cipher.Block, error) { return orDeclined(blowfish.NewCipher(key)) }, mode), nil
	case family == "twofish" && len(j.iv) == twofish.BlockSize:
		return newMode(j, func(key []byte) (cipher.Block, error) { return orDeclined(twofish.NewCipher(key)) }, mode), nil
	case family == "scrypt":
		n, r, p := j.parameter("n"), j.parameter("r"), j.parameter("p")
		return derivation(func(salt, password []byte, length int) ([]byte, error) {
			return scrypt.Key(password, salt, n, r, p, length)
		}), nil
	case family == "argon2id" && j.parameter("p") == 1 && len(j.key)+len(j.aad) == 0:
		passes, memory := uint32(j.parameter("t")), uint32(j.parameter("m"))
		return derivation(func(salt, password []byte, length int) ([]byte, error) {
			return argon2.IDKey(password, salt, passes, memory, 1, uint32(length)), nil
		}), nil
	case family == "argon2id":
		return nil, unsupported("its Argon2id takes no secret or associated data, and gives each lane a thread")
	}
	return nil, errAbsent
}

func orDeclined(block cipher.Block, err error) (cipher.Block, error) { return block, declined(err) }

type withPoly1305 struct {
	authenticated
	newAEAD func(key []byte) (cipher.AEAD, error)
}

func (w *withPoly1305) setKey(key []byte) (err error) {
	w.aead, err = w.newAEAD(key)
	return declined(err)
}

// Each message needs a new object.
type chaCha20 struct{ key []byte }

func (c *chaCha20) setKey(key []byte) error {
	c.key = key
	return nil
}

func (c *chaCha20) message(iv, input, output []byte) error {
	stream, err := chacha20.NewUnauthenticatedCipher(c.key, iv[4:])
	counter := binary.LittleEndian.Uint32(iv)
	if err != nil || uint64(counter)+uint64(len(input)+63)/64 >= 1<<32 {
		return unsupported("it takes only a key of 32 bytes, and no counter that overflows")
	}
	stream.SetCounter(counter)
	stream.XORKeyStream(output, input)
	return nil
}
