//go:build go1.24

package main

import "crypto/mlkem"

type encapsulationKey interface {
	Bytes() []byte
	Encapsulate() (secret, ciphertext []byte)
}

type decapsulationKey[Public encapsulationKey] interface {
	Bytes() []byte
	Decapsulate(ciphertext []byte) ([]byte, error)
	EncapsulationKey() Public
}

// An mlKEM without keys stands for a parameter set.
type mlKEM[Public encapsulationKey, Private decapsulationKey[Public]] struct {
	draw        func() (Private, error)
	expand      func(seed []byte) (Private, error)
	parse       func(public []byte) (Public, error)
	derandomize func(public Public, randomness []byte) (secret, ciphertext []byte, err error)
	private     Private
	public      Public
}

var (
	mlKEM768 = mlKEM[*mlkem.EncapsulationKey768, *mlkem.DecapsulationKey768]{
		draw: mlkem.GenerateKey768, expand: mlkem.NewDecapsulationKey768, parse: mlkem.NewEncapsulationKey768,
	}
	mlKEM1024 = mlKEM[*mlkem.EncapsulationKey1024, *mlkem.DecapsulationKey1024]{
		draw: mlkem.GenerateKey1024, expand: mlkem.NewDecapsulationKey1024, parse: mlkem.NewEncapsulationKey1024,
	}
)

func init() {
	keyHolders["ml-kem-768"] = func() keyHolder { own := mlKEM768; return &own }
	keyHolders["ml-kem-1024"] = func() keyHolder { own := mlKEM1024; return &own }
}

func (m *mlKEM[_, _]) setPrivate(pair keyPair) error {
	if len(pair.seed) == 0 {
		return unsupported("Go takes an ML-KEM private key only as its seed")
	}
	return m.generate(pair.seed)
}

func (m *mlKEM[_, _]) setPublic(public []byte) (err error) {
	m.public, err = m.parse(public)
	return refusedUnless(err == nil)
}

func (m *mlKEM[_, _]) generate(seed []byte) (err error) {
	if len(seed) == 0 {
		m.private, err = m.draw()
	} else {
		m.private, err = m.expand(seed)
	}
	return declined(err)
}

func (m *mlKEM[_, _]) generated() keyPair {
	return keyPair{public: m.private.EncapsulationKey().Bytes(), seed: m.private.Bytes()}
}

func (m *mlKEM[_, _]) encapsulate(randomness []byte) (ciphertext, secret []byte, err error) {
	switch {
	case len(randomness) == 0:
		secret, ciphertext = m.public.Encapsulate()
	case m.derandomize == nil:
		err = unsupported("Go encapsulates with given randomness from release 1.26")
	default:
		secret, ciphertext, err = m.derandomize(m.public, randomness)
	}
	return ciphertext, secret, declined(err)
}

func (m *mlKEM[_, _]) decapsulate(ciphertext []byte) ([]byte, error) {
	secret, err := m.private.Decapsulate(ciphertext)
	return secret, refusedUnless(err == nil)
}
