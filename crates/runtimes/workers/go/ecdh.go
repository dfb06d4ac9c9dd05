//go:build go1.20

package main

import (
	"crypto/ecdh"
	"crypto/rand"
)

func init() {
	keyHolders["x25519"] = func() keyHolder { return &diffieHellman{curve: ecdh.X25519()} }
	keyHolders["ecdh-p256"] = func() keyHolder { return &diffieHellman{curve: ecdh.P256()} }
	keyHolders["ecdh-p384"] = func() keyHolder { return &diffieHellman{curve: ecdh.P384()} }
}

type diffieHellman struct {
	curve   ecdh.Curve
	private *ecdh.PrivateKey
	public  *ecdh.PublicKey
}

func (d *diffieHellman) setPrivate(pair keyPair) (err error) {
	if d.private, err = d.curve.NewPrivateKey(pair.private); err != nil {
		return errNoPrivateKey
	}
	return nil
}

func (d *diffieHellman) setPublic(public []byte) (err error) {
	d.public, err = d.curve.NewPublicKey(public)
	return refusedUnless(err == nil)
}

func (d *diffieHellman) generate([]byte) (err error) {
	// Some releases compute the public half only when it is asked for.
	if d.private, err = d.curve.GenerateKey(rand.Reader); err == nil {
		d.public = d.private.PublicKey()
	}
	return err
}

func (d *diffieHellman) generated() keyPair {
	return keyPair{private: d.private.Bytes(), public: d.public.Bytes()}
}

func (d *diffieHellman) agree() ([]byte, error) {
	secret, err := d.private.ECDH(d.public)
	return secret, refusedUnless(err == nil)
}
