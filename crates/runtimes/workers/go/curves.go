package main

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"math/big"
)

type ecdsaSigner struct {
	curve   elliptic.Curve
	hasher  *hasher
	private *ecdsa.PrivateKey
	public  *ecdsa.PublicKey
}

func (s *ecdsaSigner) setPrivate(pair keyPair) error {
	if len(pair.private) == 0 {
		return errNoPrivateKey
	}
	x, y := s.curve.ScalarBaseMult(pair.private)
	s.private = &ecdsa.PrivateKey{PublicKey: ecdsa.PublicKey{Curve: s.curve, X: x, Y: y}, D: new(big.Int).SetBytes(pair.private)}
	return nil
}

func (s *ecdsaSigner) setPublic(public []byte) error {
	x, y := elliptic.Unmarshal(s.curve, public)
	s.public = &ecdsa.PublicKey{Curve: s.curve, X: x, Y: y}
	return refusedUnless(x != nil)
}

func (s *ecdsaSigner) generate([]byte) (err error) {
	s.private, err = ecdsa.GenerateKey(s.curve, rand.Reader)
	return err
}

func (s *ecdsaSigner) generated() keyPair {
	scalar := s.private.D.FillBytes(make([]byte, (s.curve.Params().BitSize+7)/8))
	return keyPair{private: scalar, public: elliptic.Marshal(s.curve, s.private.X, s.private.Y)}
}

func (s *ecdsaSigner) sign(message []byte) ([]byte, error) {
	return ecdsa.SignASN1(rand.Reader, s.private, s.hasher.digest(message))
}

func (s *ecdsaSigner) verify(message, signature []byte) error {
	return refusedUnless(ecdsa.VerifyASN1(s.public, s.hasher.digest(message), signature))
}

type edwards struct {
	private ed25519.PrivateKey
	public  ed25519.PublicKey
}

func (e *edwards) setPrivate(pair keyPair) error {
	if len(pair.private) != ed25519.SeedSize {
		return errNoPrivateKey
	}
	e.private = ed25519.NewKeyFromSeed(pair.private)
	return nil
}

func (e *edwards) setPublic(public []byte) error {
	e.public = public
	return refusedUnless(len(public) == ed25519.PublicKeySize)
}

func (e *edwards) generate([]byte) (err error) {
	e.public, e.private, err = ed25519.GenerateKey(rand.Reader)
	return err
}

func (e *edwards) generated() keyPair { return keyPair{private: e.private.Seed(), public: e.public} }

func (e *edwards) sign(message []byte) ([]byte, error) { return ed25519.Sign(e.private, message), nil }

func (e *edwards) verify(message, signature []byte) error {
	return refusedUnless(ed25519.Verify(e.public, message, signature))
}
