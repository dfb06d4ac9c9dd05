package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"hash"
)

type rsaKeys struct {
	bits    int
	private *rsa.PrivateKey
	public  *rsa.PublicKey
}

// Parsing also precomputes the values for the Chinese remainder theorem.
func (k *rsaKeys) setPrivate(pair keyPair) (err error) {
	if k.private, err = x509.ParsePKCS1PrivateKey(pair.private); err != nil {
		return errNoPrivateKey
	}
	return nil
}

func (k *rsaKeys) setPublic(public []byte) (err error) {
	if k.public, err = x509.ParsePKCS1PublicKey(public); err != nil {
		return unsupported("Go does not take this RSA key; its exponent must be below 2^31")
	}
	return nil
}

func (k *rsaKeys) generate([]byte) (err error) {
	k.private, err = rsa.GenerateKey(rand.Reader, k.bits)
	return err
}

func (k *rsaKeys) generated() keyPair {
	return keyPair{private: x509.MarshalPKCS1PrivateKey(k.private), public: x509.MarshalPKCS1PublicKey(&k.private.PublicKey)}
}

// Any other error is about the key or its size.
func rsaVerdict(err error) error {
	if errors.Is(err, rsa.ErrVerification) || errors.Is(err, rsa.ErrDecryption) {
		return errRefused
	}
	return declined(err)
}

type rsaSigner struct {
	rsaKeys
	hasher *hasher
	isPSS  bool
}

var saltLikeDigest = &rsa.PSSOptions{SaltLength: rsa.PSSSaltLengthEqualsHash}

func (s *rsaSigner) sign(message []byte) (signature []byte, err error) {
	if s.isPSS {
		signature, err = rsa.SignPSS(rand.Reader, s.private, s.hasher.id, s.hasher.digest(message), saltLikeDigest)
	} else {
		signature, err = rsa.SignPKCS1v15(rand.Reader, s.private, s.hasher.id, s.hasher.digest(message))
	}
	return signature, declined(err)
}

func (s *rsaSigner) verify(message, signature []byte) error {
	if s.isPSS {
		return rsaVerdict(rsa.VerifyPSS(s.public, s.hasher.id, s.hasher.digest(message), signature, saltLikeDigest))
	}
	return rsaVerdict(rsa.VerifyPKCS1v15(s.public, s.hasher.id, s.hasher.digest(message), signature))
}

type rsaOAEP struct {
	rsaKeys
	hash hash.Hash
}

func (o *rsaOAEP) encapsulate(randomness []byte) (ciphertext, secret []byte, err error) {
	if len(randomness) > 0 {
		return nil, nil, unsupported("Go cannot encrypt with given randomness")
	}
	secret = make([]byte, 32)
	if _, err = rand.Read(secret); err == nil {
		ciphertext, err = rsa.EncryptOAEP(o.hash, rand.Reader, o.public, secret, nil)
	}
	return ciphertext, secret, err
}

func (o *rsaOAEP) decapsulate(ciphertext []byte) ([]byte, error) {
	secret, err := rsa.DecryptOAEP(o.hash, rand.Reader, o.private, ciphertext, nil)
	return secret, rsaVerdict(err)
}
